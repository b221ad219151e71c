// Wraps the engine's Date so that the time is `now()` and local time is UTC.
// The script may replace any built-in, so `HostDate` is never passed to one.
(HostDate, now, setPrototypeOf) => {
  "use strict";
  const { prototype, UTC, parse: hostParse } = HostDate;
  const { getTime, toUTCString, [Symbol.toPrimitive]: ordinaryToPrimitive } = prototype;

  function Date(...fields) {
    if (!new.target) return new Date().toString();
    const time = fields.length > 1 ? UTC(...fields) : fields.length ? timeOf(fields[0]) : now();
    return setPrototypeOf(new HostDate(+time), new.target.prototype);
  }

  function timeOf(value) {
    if (value instanceof Date) return getTime.call(value);
    const primitive = toPrimitive(value);
    return typeof primitive == "string" ? parse(primitive) : primitive;
  }

  function toPrimitive(value) {
    if (Object(value) !== value) return value;
    return value[Symbol.toPrimitive] ? value[Symbol.toPrimitive]("default") : ordinaryToPrimitive.call(value, "number");
  }

  // Gives the text a zone. In the free form, a zone further on overrides the first.
  function parse(value) {
    const text = `${value}`;
    if (/^[-+\d]+(T[\d:.,]+)?$/.test(text)) return hostParse(`${text}Z`);
    return hostParse(/^[-+\d]+T/.test(text) ? text : `Z ${text}`);
  }

  function format(date, write) {
    if (isNaN(getTime.call(date))) return "Invalid Date";
    const [weekday, day, month, year, time] = toUTCString.call(date).split(/,? /);
    return write({ weekday, day, month, year, time, date });
  }

  const pad = (number) => `${number}`.padStart(2, "0");
  const dateText = ({ weekday, month, day, year }) => `${weekday} ${month} ${day} ${year}`;
  const timeText = ({ time }) => `${time} GMT+0000`;
  const localeDate = ({ date, day, year }) => `${pad(date.getUTCMonth() + 1)}/${day}/${year}`;
  const localeTime = ({ date, time }) =>
    `${pad(date.getUTCHours() % 12 || 12)}${time.slice(2)} ${date.getUTCHours() < 12 ? "AM" : "PM"}`;

  const methods = {
    __proto__: null,
    constructor: Date,
    toString() { return format(this, (parts) => `${dateText(parts)} ${timeText(parts)}`); },
    toDateString() { return format(this, dateText); },
    toTimeString() { return format(this, timeText); },
    toLocaleString() { return format(this, (parts) => `${localeDate(parts)}, ${localeTime(parts)}`); },
    toLocaleDateString() { return format(this, localeDate); },
    toLocaleTimeString() { return format(this, localeTime); },
    getTimezoneOffset() { return isNaN(getTime.call(this)) ? NaN : 0; },
    getDay: prototype.getUTCDay,
    getYear() { return this.getUTCFullYear() - 1900; },
    setYear(value) {
      const year = Math.trunc(value);
      return this.setUTCFullYear(year >= 0 && year < 100 ? year + 1900 : year);
    },
  };
  const fields = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
  for (let i = 0; i < fields.length; i++) {
    methods["get" + fields[i]] = prototype["getUTC" + fields[i]];
    methods["set" + fields[i]] = prototype["setUTC" + fields[i]];
  }
  for (const name in methods) prototype[name] = methods[name];

  const method = (value) => ({ value, writable: true, configurable: true });
  return Object.defineProperties(Date, {
    length: { value: 7 },
    prototype: { value: prototype, writable: false },
    now: method(now),
    parse: method(parse),
    UTC: method(UTC),
  });
}

// Scripts that try to take the thread or its memory, one to a line, for `suite/runaways.rs` and `benches/stalls.rs`.
//
// Each is the body of an `onUpdate`. What stands before a `§` is run once, at the top level. `spaces` is a string of
// 32,000, and `deep()` an array with as many prototypes as are allowed. A script must be suspended, unless the line
// ends in a comment, which is then a part of the error that it must give.

// Loops and recursion
while (true) {}
try { for (;;); } catch { ob.log('caught') } finally { ob.log('finally') }
for (;;) try { null.x } catch {}
for (;;) try { throw 1 } finally { continue }
do new Error('x'); while (true)
const a = Array(1000).fill(0) § for (;;) a.forEach(Error)
(function f() { try { f() } catch { f() } })()
onUpdate(1) // Maximum call stack size exceeded
(function f(n, a = n && f(n - 1), b = n && f(n - 1)) {})(50)
const f = (n) => n && f(n - 1) + f(n - 1); f(50)
class A { a; b; c; d; e; f; g; h; i; j; k; l; m; n; o; p } for (;;) new A
for (;;) (class { a() {} b() {} })
for (const x of Array(2 ** 32 - 1));
function* forever() { for (;;) yield } § new Set(forever())
function* nest(n) { if (n) yield* nest(n - 1); else for (;;) yield } § for (const x of nest(50));
let f = Math.abs; for (let i = 0; i < 100; i++) f = f.bind() § for (;;) f()
const f = Math.max.bind(null, ...Array(5000).fill(1)) § for (;;) f()

// What is taken away
for (;;) new Promise(() => { for (;;); }) // Promise is not available
(function again() { Promise.resolve().then(again) })() // Promise is not available
(async () => { for (;;) await 0 })() // `async` is not available
3n ** 600000n // BigInt is not available
(3n ** 600000n).toString() // BigInt is not available
for (;;) 3n ** 600000n // BigInt is not available
BigInt(3) ** BigInt(600000) // BigInt is not available
new BigInt64Array(1)[0] // BigInt64Array is not available
eval('for (;;);') // eval is not available
Function('for (;;);')() // compiling code is not available
(() => {}).constructor('for (;;);')() // compiling code is not available
(function* () {}).constructor('for (;;);')().next() // compiling code is not available
import('x') // `import` is not available
[].join.call(new Proxy({}, { get: () => 1e15 })) // Proxy is not available
Reflect.construct(Object, [], onUpdate) // Reflect is not available
with ([]) length = 0 // `with` is not available
/\p{RGI_Emoji}/vi // Unicode property
var __obPay = () => {}; for (;;); // reserved
globalThis['__ob' + 'Pay'] = () => {}; for (;;) globalThis['__ob' + 'Pay'](-1e9)
var yield = spaces; for (;;) yield = yield + yield // `yield` is outside a generator
var \u005f_obPay // escape
00.e+__obPay // reserved

// Memory
Array(1e9).fill(0)
'x'.repeat(1e9)
'x'.repeat(7e6)
const hoard = [] § for (;;) hoard.push(new ArrayBuffer(65536))
let kept § for (;;) kept = { kept }
[...Array(1e9)]
const [, ...rest] = Array(1e9)
Array.from({ length: 1e9 })
const live = Array.from({ length: 2e4 }, () => ({})) § for (;;) { const cycle = [new ArrayBuffer(4000)]; cycle[1] = cycle }

// Arrays and their like
Array.from({ length: 3e5 }, Math.random).sort()
JSON.stringify(Array(1e9))
JSON.stringify(1, Array(1e9)) // no list of keys
let tree = []; for (let i = 0; i < 40; i++) tree = [tree, tree] § JSON.stringify(tree)
let tree = []; for (let i = 0; i < 30; i++) tree = [tree, tree] § tree.flat(99)
Array(1e7).join('')
Array(1e7).sort()
Array(2 ** 32 - 1).sort()
Array(2 ** 32 - 1).join()
Array(2 ** 32 - 1).reverse()
Array(2 ** 32 - 1).slice()
Array(2 ** 32 - 1).concat()
Array(2 ** 32 - 1).flat()
Array(2 ** 32 - 1).copyWithin(1, 0)
[].concat(Array(2 ** 32 - 1))
[0].flatMap(() => Array(2 ** 32 - 1))
`${Array(2 ** 32 - 1)}`
[].indexOf.call({ length: 2 ** 53 }, 1)
Number.prototype.length = 2 ** 53; [].indexOf.call(1, 1)
let n = 0; [].indexOf.call({ get length() { return n++ && 2 ** 53 } }, 1) // `length` that is computed
[].indexOf.call({ length: { valueOf: () => 2 ** 53 } }, 1) // `length` that is computed
const a = Array(1e5).fill(0) § for (;;) a.fill(1)
const a = Array(1e5).fill(0) § for (;;) a.indexOf(1)
const a = deep(); a.length = 1e4 § for (;;) a.reverse()
const a = deep(); a.length = 1e4 § for (;;) [...a]
const a = new Float64Array(2e4).map(Math.random) § for (;;) a.toSorted()
const a = new Uint8Array(4e6) § for (;;) a.set(a)
const a = Array(250).fill(0) § for (;;) [...a]
const a = Array(250).fill(0) § for (;;) (function () { return arguments }).apply(null, a)
new Set(Array(1e9))
const a = Array(1000).fill(0) § for (;;) new Set(a)
Object.fromEntries(Array(1e9).fill([spaces, 1]).values())

// Strings and numbers
'a'.repeat(2e6).indexOf('a'.repeat(1e6) + 'b')
const a = 'a'.repeat(8000), b = 'a'.repeat(4000) + 'b' § for (;;) a.indexOf(b)
const a = 'a'.repeat(8000), b = 'a'.repeat(4000) + 'b' § for (;;) a.split(b)
for (;;) 'x'.repeat(2e6)
for (;;) 'x'.repeat(3e4)
for (;;) 'x'.repeat(2e6).toUpperCase()
const a = 'ß€'.repeat(5000) § for (;;) a.toUpperCase()
const a = 'a' + '\u0301\u0316'.repeat(500) § for (;;) a.localeCompare(a)
const a = 'a'.repeat(2e6), b = 'a'.repeat(2e6); for (;;) { a<b; a<b; a<b; a<b; a<b; a<b; a<b; a<b; a<b; a<b }
const a = spaces + '€', b = spaces + ' ' § for (;;) { a<b; a<b; a<b; a<b; a<b; a<b; a<b; a<b; a<b; a<b }
let s = 'ab'; for (;;) s += s
let s = 'ab'; for (;;) s = s + s + [] = [] // can be assigned to
const p = Number.prototype; p.s = 'ab'; for (let i = 0; i < 27; i++) p.s = 00.s + 00.s
let s = 'ab'; for (;;) s = `${s}${s}`
let s = 'ab'; const o = { get x() { return s }, set x(v) { s = v; throw 0 } }; for (;;) try { o.x += s } catch {}
let s = spaces; for (;;) s = String(Symbol(s))
const s = spaces § for (;;) s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s
const s = ' '.repeat(127) § for (;;) s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s
const s = '1'.repeat(32000) § for (;;) s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s
const s = '1.2345678901234567e-300' § for (;;) s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s-s
const x = 1.2345678901234567e-300, o = {} § for (;;) { o[x]; o[x]; o[x]; o[x]; o[x]; o[x]; o[x]; o[x] }
const a = Array(1000).fill(1.2345678901234567e-300) § for (;;) a.forEach(String)
const a = Array(1000).fill('1.2345678901234567e-300') § for (;;) Math.max(...a)
const s = '1.2345678901234567e-300' § for (;;) Math.pow(s, s), Math.pow(s, s), Math.pow(s, s), Math.pow(s, s)
const x = 1.2345678901234567e-300 § for (;;) String(x), String(x), String(x), String(x), String(x), String(x)
const a = Array(6e4).fill(1.2345678901234567e-300) § for (;;) a.join()
const a = Array(250).fill(1.2345678901234567e-300) § for (;;) Array.from(a, String)
const a = Array(250).fill(1.2345678901234567e-300) § for (;;) Object.groupBy(a, String)
const s = new Set(Array.from({ length: 250 }, (_, i) => (i + 1) * 1.2345678901234567e-300)) § for (;;) s.forEach(String)
const x = 1.2345678901234567e-300, o = {}; o.__defineSetter__('a', parseFloat) § for (;;) o.a = o.a = o.a = o.a = o.a = o.a = x
const a = new Uint8Array(4e4); Object.defineProperty(a, 'length', { value: 4e4 }) § for (;;) [].fill.call(a, '1.2345678901234567e-300')
const s = '1.2345678901234567e-300', from = Array(1e4).fill(s), to = new Uint8Array(1e4) § for (;;) Object.assign(to, from)
const to = new Uint8Array(1), s = '1.2345678901234567e-300' § for (;;) to[0] = to[0] = to[0] = to[0] = to[0] = s
const x = 1.2345678901234567e-300; Object.prototype.f = ''.trim § for (;;) x.f(), x.f(), x.f(), x.f(), x.f(), x.f()
const x = 1.2345678901234567e-300 § for (;;) parseFloat(x), parseFloat(x), parseFloat(x), parseFloat(x)
const x = 1.2345678901234567e-300; let s § for (;;) s = '' + x, s = x + '', s = `${x}`, s = '', s += x
for (;;) String(1.2345678901234567e-300), String(1.2345678901234567e-300), String(1.2345678901234567e-300)
for (;;) JSON.parse('[1e-300,1e-300,1e-300,1e-300,1e-300,1e-300,1e-300,1e-300,1e-300,1e-300,1e-300,1e-300]')
const a = Array(500).fill(0) § for (;;) a.map((_, i) => i * 7919 % 500).sort(() => '1.2345678901234567e-300')
const o = {} § for (let i = 9999; ; i++) o[i * i * i * i * i * i], o[i * i * i * i * i * i], o[0 - i], o[0 - i]
for (;;) (5e-324).toString(3)
for (;;) (1e-300).toPrecision(100)
const x = 1e308, y = 1.1e-308 § for (;;) x%y%y%y, x%y, x%y, x%y, x%y, x%y, x%y, x%y
const a = Array(1000).fill(spaces) § for (;;) Math.max(...a)
const a = Array(1000).fill(spaces) § for (;;) new Float32Array(a.values())
[...[].values.call({ length: '1e9' })] // only an array
(function () { arguments.length = spaces + '1e9'; return [...arguments] })()
Set.prototype.add = Number; const a = Array(1000).fill(spaces) § for (;;) new Set(a)
Object.prototype.value = spaces; Set.prototype.add = Number § new Set({ [Symbol.iterator]: () => ({ next: Object }) })

// Regular expressions
/(a+)+$/.test('a'.repeat(40) + 'b')
for (;;) /(a+)+$/.test('aaaaaaaaaab')
for (;;) 'aaaaaaaaab'.repeat(10).replace(/(a+)+c|b/g, '')
new RegExp('(?:' + '\\B'.repeat(100) + 'a|a)*b').test('a'.repeat(100))
/(a*)\1\1\1\1b/.test('a'.repeat(3000))
for (;;) new RegExp('[\\0-\\uffff]', 'iu')
for (;;) new RegExp('\\w\\s\\d\\b.', 'iv')
for (;;) 'a'.repeat(1000).replace(/()/g, '$1'.repeat(1000))
const r = /(a+)+$/g; Object.defineProperty(r, 'exec', { value: 0 }); 'aaa'.replace(r, '') // no properties of its own

// Prototypes and properties
let o = {}; for (;;) o = Object.create(o) // prototypes
let o = {}; for (;;) o = { __proto__: o } // prototypes
let o = {}; for (;;) o = { '\x5f_proto__': o } // prototypes
let o = {}; for (;;) [o = { __proto__: o }] = [] // prototypes
let o = {}; Object.prototype.__defineSetter__('x', function () { o = this }); for (;;) [{ __proto__: o }.x] = [] // prototypes
let o = {}; for (;;) o = { __proto__: o } || {} = {} // can be assigned to
let C = Object; for (;;) C = class extends C {} // prototypes
function F() {} for (;;) F.prototype = new F // prototypes
function F(a = (F.prototype = this), b = new F) {} new F // prototypes
function F() {} for (;;) F.prototype = RegExp.call(F, 'a') // prototypes
function* g() {} for (;;) g.prototype = g()
Object.setPrototypeOf({}, {}) // cannot be changed
({}).__proto__ = {} // cannot be changed
const o = deep() § for (;;) o.a, o.a, o.a, o.a, o.a, o.a, o.a, o.a
const a = []; for (let i = 0; i < 15e3; i++) a[i * 2] = 0 § for (;;) a.length = 2e9, a.length = 1e9
const a = [], k = 'length'; for (let i = 0; i < 15e3; i++) a[i * 2] = 0 § for (;;) [a[k], a[k]] = [2e9, 1e9]
const o = {}; for (let i = 0; i < 9e3; i++) o[Symbol()] = 0 § for (;;) for (const k in o);
const o = {}; for (let i = 0; i < 15e3; i++) o[i * 2] = 0 § for (;;) for (const k in o) break
const o = {}; for (let i = 0; i < 240; i++) o[i * 2] = 0 § for (;;) for (const k in o) break
const o = {}; for (let i = 0; i < 15e3; i++) o[i * 2] = 0 § for (;;) { const { ...rest } = o }
const o = {}; for (let i = 0; i < 240; i++) o[i * 2] = 0 § for (;;) ({ ...o })
const o = {}; for (let i = 0; i < 15e3; i++) o[i * 2] = 0 § for (;;) Object.entries(o)
const s = new Set, parked = []; for (let i = 0; i < 1500; i++) { s.add(i); parked.push(s.keys()); parked[i].next(); s.delete(i) } § for (;;) s.keys().next()

// The world, and what is thrown
for (;;) ob.emit('flood', { string: 'x'.repeat(100) })
for (;;) ob.log(1.2345678901234567e-300, {})
for (;;) ob.setBone('root', { x: 1, y: [] })
ob.log({ toJSON() { for (;;); } })
ob.log(Array(1e9))
ob.emit('€'.repeat(6000)) // raise Limits::script_text_bytes
throw { toString() { for (;;); } }
throw { get message() { return Array(2 ** 32 - 1) } }

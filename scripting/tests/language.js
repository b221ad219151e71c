// One script to a line, whose value must be the JSON after the `//`. Any engine gives these without the rewriting.
let a = 1, b = 2; a += b += 3; [a, b] // [6,5]
let n = 0; const o = { x: 1 }, f = () => (n++, o); f().x += 2; f()['x'] **= 2; [o.x, n] // [9,2]
const a = [[1, 2], [3, 4]]; let i = 0; a[i++][i++] += 10; a[1][0] += a[1][1] += 1; [a, i] // [[[1,12],[8,5]],2]
const o = { s: 'a' }, p = { s: 'b' }, f = () => p; [o][0].s += f().s += 'c'; [o.s, p.s] // ["abc","bc"]
class A { #n = 1; static k = 2; get n() { return this.#n += A.k } }; new A().n // 3
class A { m() { return 1 } } class B extends A { x = super.m() + 1; static { B.y = 3 } static() { return 4 } get; set = 5 }; const b = new B; [b, B.y, b.static(), b.set] // [{"x":2,"set":5},3,4,5]
[2 ** 3 ** 2, (-2) ** 2, 2 ** -1, 1 + 2 + '3' + 4 * 5, '1' + 2 - 3, -(1 + 1) * 2] // [512,4,0.5,"3320",9,-4]
let a = 6, g = 2, i = 3; [a / g / i, a /= 2, '1/2'.replace(/[/]/g, '\/*'), /=/.test('=')] // [1,3,"1/*2",true]
let r = 0; if (r) /a/.test('a'); else r = /b/.exec('b')[0]; r // "b"
const t = (s, ...v) => s.raw.join('|') + v; [`a${`b${1 + 1}`}${{ c: 1 }.c}\`$`, t`x${1}y${2}`] // ["ab21`$","x|y|1,2"]
function* g(a = 1) { const b = yield a; yield* [b, this.c, arguments.length] }; const i = g.call({ c: 7 }); [i.next().value, i.next(5).value, ...i] // [1,5,7,0]
const o = { *[Symbol.iterator]() { yield 1; yield }, get a() { return 2 }, get: 3, async: 4, ['b' + 1]: 5 }; [...o, o] // [1,null,{"a":2,"get":3,"async":4,"b1":5}]
const f = ({ a = 1 + 1, ['b']: [c] = [3], ...d }, e = () => a + c) => [e(), d]; f({ z: 0 }) // [5,{"z":0}]
let s = ''; outer: for (let i = 0; ; i++) for (const j of [0, 1]) { if (i == 2) break outer; if (j) continue outer; s += i }; s // "01"
let n = 0; do n++; while (n < 3) n *= 2; while (n < 9) if (n) n++; else n--; n // 9
let s = ''; for (var k in { a: 1, b: 2 }) switch (k) { case 'a': s += 1; default: s += 2; break; case 'c': s += 3 }; s // "122"
const a = [1, 2, 3], o = {}; a.length = 2; [o.x, o['y']] = a; for (o.z of [7]); a['length']--; [a, o] // [[1],{"x":1,"y":2,"z":7}]
function f() { 'use strict'; return this === undefined } function g() { 'a' + 1; return this === undefined }; [f(), g()] // [true,false]
function A(x = this) { this.same = x === this } A.prototype = Object.create({ up: 1 }); const a = new A; [a.same, a.up, a instanceof A] // [true,1,true]
const o = null, p = { f: () => 1 }; [o?.a.b, p?.['f']?.(), o ?? 'a' + 'b', true ? .5 : 1, 1..toFixed(1), 0xe+1, 1e+1, 1_0] // [null,1,"ab",0.5,"1.0",15,10,10]
let a = null, b = 1; a ??= 2; b &&= 3; try { throw { m: 4 } } catch ({ m }) { a += m } finally { b++ }; [a, b] // [6,4]
const é = 1, f = () => {}, o = { __proto__: { up: 2 } }; [é, f.name, o.up, o.__proto__] // [1,"f",2,{"up":2}]
[[1, , 2].concat(3, [4, [5]]), [1, [2, [3, [4]]], , 5].flat(2), [1, 2].flatMap((x, i) => [x, [i]])] // [[1,null,2,3,4,[5]],[1,2,3,[4],5],[1,[0],2,[1]]]
[Array.from({ length: 2 }, (_, i) => i), [].slice.call('ab'), (function () { return [].join.call(arguments) })(1, 2), [10, 9].sort()] // [[0,1],["a","b"],"1,2",[10,9]]
[Object.assign({ a: 1 }, null, { b: 2 }, 'c'), Object.fromEntries(new Map([['k', 1]])), Object.entries({ a: 1 })] // [{"0":"c","a":1,"b":2},{"k":1},[["a",1]]]
['a-b-c'.split('-', 2), 'a1b22'.split(/\d+/), 'aXa'.replaceAll('a', '$&$&'), 'ab'.replace(/(?<x>a)/, (m) => m + 1), 'ab'.split()] // [["a","b"],["a","b",""],"aaXaa","a1b",["ab"]]
['a1'.match('\\d')[0], [...'a1b2'.matchAll(/\d/g)].length, 'abc'.search(/c/), `${new RegExp(/a/, 'g')}`, /a/ instanceof RegExp] // ["1",2,2,"/a/g",true]
['b'.localeCompare('a'), 'aXa'.lastIndexOf('a'), 'ß'.toUpperCase(), '1'.padStart(3, 0), (255).toString(16), Symbol('s').description] // [1,2,"SS","001","ff","s"]
const a = Float32Array.from([3, 1], (x) => x * 2), b = new Uint8Array(3); b.set(a, 1); [[...a.sort()], b.join(), b.subarray(1).length, b instanceof Uint8Array, Int16Array.BYTES_PER_ELEMENT] // [[2,6],"0,6,2",2,true,2]
[JSON.stringify({ a: [1], b: 2 }, (k, v) => k == 'b' ? undefined : v, 1), JSON.parse('[1]', (k, v) => k ? v + 1 : v)] // ["{\n \"a\": [\n  1\n ]\n}",[2]]
function f(a, b) { return [this.t, a, b] }; [f.bind({ t: 1 }, 2)(3), f.apply({ t: 4 }, [5]), f instanceof Function] // [[1,2,3],[4,5,null],true]
class E extends Error {} class L extends Array {}; [`${new E('m')}`, new E instanceof Error, new L(1, 2).length, [...new Set([1, 1, 2])]] // ["Error: m",true,2,[1,2]]

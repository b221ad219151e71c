// Two steps of `../build`, which go before and after wasm-opt: `shrink.ts snip|rank FROM TO`.

import { readFileSync, writeFileSync } from 'node:fs';
import { orderBySimilarity } from './similarity.js';
import { editFunctions, type WasmFunction } from './wasm.js';

/**
 * The parts of QuickJS that the sandbox removes, replaces or refuses. The engine lists them in its tables, so the
 * linker has to keep them. `tests/scripts.spec.ts` calls all that a script can reach.
 */
const WITHHELD = [
  'js_array_buffer_(resize|slice|transfer)',
  'js_async_(dispose|function|module)_\\w+',
  'js_bigint_\\w+',
  '(js_compare_bigint|JS_StringToBigInt\\w*|JS_ToBigInt\\w*)',
  'js_bytecode_autoinit',
  'js_create_iterator_helper',
  'js_dataview_\\w+',
  'js_disposable_stack_\\w+',
  'js_function_constructor',
  'js_global_(decodeURI|encodeURI|escape|queueMicrotask|unescape)',
  'js_iterator_(concat|from|helper_next|wrap_next)',
  'js_iterator_proto_(func|includes|join|reduce|toArray)',
  'js_json_(isRawJSON|rawJSON)',
  'js_math_(a?(cos|sin|tan)h?|atan2|cbrt|exp|expm1|hypot|log|log10|log1p|log2|pow|random|sumPrecise)',
  'js_(new_promise_capability|promise_\\w+)',
  'js_reflect_(construct|deleteProperty|get|has|ownKeys|set|setPrototypeOf)',
  'js_regexp_(compile|escape)',
  'js_set_(difference|intersection|is\\w+|symmetricDifference|union)',
  'js_string_(CreateHTML|raw)',
  'js_uint8array_\\w+',
  // Modules.
  'js_(create_module_function|dynamic_import_job|inner_module_\\w+|module_ns_autoinit|parse_from_clause|resolve_module)',
  'js_(free_module_def|host_resolve_imported_module|module_attributes_equal|parse_with_clause|resolve_export1)',
  '(add_export_entry2|add_import|add_req_module_entry|js_new_module_def|JS_GetModuleNamespace|JS_LoadModuleInternal)',
].map((pattern) => new RegExp(`^(${pattern})$`));

/** No locals, `unreachable`, `end`. */
const TRAP = Buffer.of(0x00, 0x00, 0x0b);

/** Empties what is withheld, so that wasm-opt drops all that only it calls. */
function snip(functions: WasmFunction[]): void {
  for (const each of functions) {
    if (WITHHELD.some((pattern) => pattern.test(each.name))) each.body = TRAP;
  }
}

/** Names each function after its place in a good order, for wasm-opt to sort them by. Gzip then saves 4% more. */
function rank(functions: WasmFunction[]): void {
  const order = orderBySimilarity(functions.map(({ body }) => body));
  order.forEach((index, place) => (functions[index]!.name = String(place).padStart(6, '0')));
}

const [step, from, to] = process.argv.slice(2) as ['snip' | 'rank', string, string];
writeFileSync(to, editFunctions(readFileSync(from), { snip, rank }[step]));

export { OsseinDocument, type FileKind, type LoadOptions } from './document.js';
export { OsseinError, type ErrorKind } from './error.js';
export type { Batch, Frame, Mask, Text, TextLook } from './frame.js';
export { Player, type BoneProperty, type PlayOptions, type StartOptions } from './player.js';
export type * from './types.js';

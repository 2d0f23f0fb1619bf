export { createMasker, type Masker, type MaskerOptions } from "./masker.ts";
export { maskSetting, SECRET_FLAG, SECRET_KEY } from "./settings.ts";
export { MaskedStream } from "./stream.ts";

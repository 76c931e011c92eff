//! The few built-ins of JavaScript that the exports use. `js-sys` has them too, but even unused it adds to the download.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Error)]
    pub fn error(message: &str) -> JsValue;

    #[wasm_bindgen(js_name = TypeError)]
    pub fn type_error(message: &str) -> JsValue;

    #[wasm_bindgen(js_name = RangeError)]
    pub fn range_error(message: &str) -> JsValue;

    #[wasm_bindgen(js_name = Object)]
    pub fn object() -> JsValue;

    #[wasm_bindgen(js_name = Array)]
    pub fn array() -> Sequence;

    #[wasm_bindgen(js_namespace = Object)]
    pub fn keys(object: &JsValue) -> Sequence;

    /// A caller's getter or proxy may throw.
    #[wasm_bindgen(js_namespace = Reflect, catch)]
    pub fn get(object: &JsValue, key: &JsValue) -> Result<JsValue, JsValue>;

    /// Only for an object that was made here, which has no setter to throw.
    #[wasm_bindgen(js_namespace = Reflect)]
    pub fn set(object: &JsValue, key: &JsValue, value: &JsValue);

    #[wasm_bindgen(js_namespace = ArrayBuffer, js_name = isView)]
    pub fn is_view(value: &JsValue) -> bool;

    #[wasm_bindgen(thread_local_v2, js_namespace = Symbol, js_name = toStringTag)]
    pub static TO_STRING_TAG: JsValue;

    /// Text, an array or a typed array.
    pub type Sequence;

    #[wasm_bindgen(method, getter)]
    pub fn length(this: &Sequence) -> u32;

    #[wasm_bindgen(method, indexing_getter)]
    pub fn item(this: &Sequence, index: u32) -> JsValue;

    #[wasm_bindgen(method)]
    pub fn push(this: &Sequence, item: &JsValue);

    #[wasm_bindgen(js_namespace = ["Uint8Array", "prototype", "set"], js_name = call)]
    pub fn copy_bytes(to: &mut [u8], from: &JsValue);

    pub type Uint8Array;

    #[wasm_bindgen(constructor)]
    pub fn copy_of(bytes: &[u8]) -> Uint8Array;

    pub type Float32Array;

    #[wasm_bindgen(constructor)]
    pub fn copy_of(floats: &[f32]) -> Float32Array;

    #[wasm_bindgen(typescript_type = "Uint8ClampedArray")]
    pub type Uint8ClampedArray;

    #[wasm_bindgen(typescript_type = "ImageData")]
    pub type ImageData;

    #[wasm_bindgen(constructor, catch)]
    pub fn new(pixels: &Uint8ClampedArray, width: usize) -> Result<ImageData, JsValue>;
}

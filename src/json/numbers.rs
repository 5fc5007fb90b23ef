//! Numbers as JavaScript reads and prints them. In wasm we call JavaScript for it, as Rust's own code takes 25 KB.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Number)]
    fn read_any(text: &str) -> f64;
    #[wasm_bindgen(js_name = String)]
    pub fn print(number: f64) -> String;
}

#[cfg(not(target_arch = "wasm32"))]
fn read_any(text: &str) -> f64 {
    text.parse().unwrap_or(f64::NAN)
}

#[cfg(not(target_arch = "wasm32"))]
pub fn print(number: f64) -> String {
    ryu_js::Buffer::new().format(number).into()
}

/// `text` is a JSON number. A number beyond a double's range reads as infinity.
pub fn read(text: &str) -> f64 {
    // Such a cast rounds to the nearest double, as JavaScript does.
    text.parse::<u64>().map_or_else(|_| read_any(text), |whole| whole as f64)
}

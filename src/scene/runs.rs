//! Bytes as JSON text: hex runs with optional repeats, such as `00*120 80 ff*8`.

use crate::digits::{count_text, hex_byte, push_hex};

/// `None` unless the text is well formed and holds exactly `length` bytes.
pub(crate) fn decode(text: &str, length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for run in text.as_bytes().split(u8::is_ascii_whitespace).filter(|run| !run.is_empty()) {
        let (digits, repeat) = run.split_at(run.iter().position(|&byte| byte == b'*').unwrap_or(run.len()));
        let times = match repeat {
            [] => 1,
            [_, count @ ..] => count.iter().try_fold(0_usize, |sum, &digit| {
                sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as usize)
            })?,
        };
        let (start, unit) = (bytes.len(), digits.len() / 2);
        if unit == 0 || times == 0 || digits.len() % 2 == 1 || unit.checked_mul(times)? > length - start {
            return None;
        }
        for pair in digits.chunks_exact(2) {
            bytes.push(hex_byte(pair[0], pair[1])?);
        }
        for index in start..start + unit * (times - 1) {
            bytes.push(bytes[index]);
        }
    }
    (bytes.len() == length).then_some(bytes)
}

/// `unit` is the size of a pixel in bytes. The text is never longer than plain hex.
pub(crate) fn encode(bytes: &[u8], unit: usize) -> String {
    let (mut text, mut rest, mut follows_repeat) = (String::new(), bytes, false);
    while let Some(pixel) = rest.get(..unit) {
        let times = rest.chunks_exact(unit).take_while(|&other| other == pixel).count();
        // A repeat must save more than its count and the spaces around it take.
        let is_repeat = (times - 1) * unit >= 2;
        if (is_repeat || follows_repeat) && !text.is_empty() {
            text.push(' ');
        }
        push_hex(&mut text, if is_repeat { pixel } else { &rest[..unit * times] });
        if is_repeat {
            text.push('*');
            text.push_str(&count_text(times));
        }
        (rest, follows_repeat) = (&rest[unit * times..], is_repeat);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn text_gives_back_the_bytes(pixels in prop::collection::vec([0..2_u8, 254..255, 0..1, 0..1], 0..60)) {
            let bytes = pixels.concat();
            for unit in [1, 4] {
                prop_assert!(encode(&bytes, unit).len() <= 2 * bytes.len());
                prop_assert_eq!(decode(&encode(&bytes, unit), bytes.len()), Some(bytes.clone()));
            }
        }
    }

    #[test]
    fn malformed_text_is_refused() {
        for text in ["ff*3", "ff*5", "f*8", "ff*", "*4", "gg*4", "ff*99999999999999999999999", "ff*0 ff*4"] {
            assert_eq!(decode(text, 4), None, "{text}");
        }
    }
}

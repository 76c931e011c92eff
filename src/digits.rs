//! Numbers and bytes as text.

/// A number to seven digits, for messages. The standard float formatter would add 10 KB to the wasm.
#[inline(never)]
pub(crate) fn number_text(number: f64) -> String {
    if number.is_nan() {
        return "NaN".into();
    }
    if number < 0.0 {
        return ["-", &number_text(-number)].concat();
    }
    if number.is_infinite() {
        return "Infinity".into();
    }
    if number != 0.0 && !(1e-6..1e15).contains(&number) {
        let (mut mantissa, mut exponent) = (number, 0.0);
        while !(0.999_999_95..9.999_999_5).contains(&mantissa) {
            let (factor, change) = if mantissa < 1.0 { (10.0, -1.0) } else { (0.1, 1.0) };
            mantissa *= factor;
            exponent += change;
        }
        return [&number_text(mantissa), "e", &number_text(exponent)].concat();
    }
    let (mut scaled, mut decimals) = (number, 0);
    while scaled < 1e6 && scaled != 0.0 {
        scaled *= 10.0;
        decimals += 1;
    }
    let mut digits = (scaled + 0.5) as u64;
    while decimals > 0 && digits.is_multiple_of(10) {
        digits /= 10;
        decimals -= 1;
    }
    let mut reversed = String::new();
    while digits > 0 || decimals >= 0 {
        reversed.push(char::from(b'0' + (digits % 10) as u8));
        digits /= 10;
        decimals -= 1;
        if decimals == 0 {
            reversed.push('.');
        }
    }
    reversed.bytes().rev().map(char::from).collect()
}

pub(crate) fn count_text(count: usize) -> String {
    number_text(count as f64)
}

pub(crate) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

pub(crate) fn push_hex(text: &mut String, bytes: &[u8]) {
    for digit in bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]) {
        text.push(char::from(b"0123456789abcdef"[usize::from(digit)]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_they_were_written() {
        for text in ["0", "1", "-5", "0.05", "12.5", "4294967295", "0.000001", "1e30", "-2.5e-9", "NaN", "-Infinity"] {
            assert_eq!(number_text(text.parse().unwrap()), text);
        }
        assert_eq!(number_text(f64::from(0.1_f32)), "0.1");
    }
}

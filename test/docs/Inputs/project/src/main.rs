//! Sums up a log. Its first line says how many requests to make of the rest.

fn main() {
    let path = std::env::args().nth(1).unwrap();
    let log = std::fs::read_to_string(path).unwrap();
    let (repeats, request) = log.split_once('\n').unwrap();
    let mut sum = 0u32;
    for _ in 0..repeats.parse::<u32>().unwrap() {
        for byte in request.bytes() {
            sum = match byte {
                b'/' => sum >> 1,
                _ => sum.wrapping_mul(31).wrapping_add(byte.into()),
            };
        }
    }
    println!("{sum}");
}

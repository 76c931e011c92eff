//! The vector parts of the simple rule against plain versions. The public tests have one of the whole rule.

use super::*;

fn table(spread: i16) -> RuleTable {
    RuleTable { decisions: vec![0; CASES], stride: 10, spread }
}

#[test]
fn each_particle_tosses_with_its_own_sixteen_bits() {
    for (count, spread) in [(0, 0), (5, -1), (16, 1637), (203, 20_000), (64, i16::MAX)] {
        let before: Vec<u8> = (0..count).map(|index| (index * 37) as u8).collect();
        let (mut states, mut random) = (before.clone(), Rand32::new(count as u64));
        table(spread).draw_chances(&mut states, &mut random.clone());
        let mut generators = [(); 8].map(|()| random.rand_u32() | 1 << 31);
        for index in 0..count {
            let generator = &mut generators[index / 2 % 8];
            if index % 2 == 0 {
                *generator ^= *generator << 13;
                *generator ^= *generator >> 17;
                *generator ^= *generator << 5;
            }
            let bits = (*generator >> (16 * (index % 2))) as u16;
            let right = if bits & 1 == 1 { PICKS_RIGHT } else { 0 };
            let spreads = if (bits >> 1) as i16 <= spread { MAY_SPREAD } else { 0 };
            assert_eq!(states[index], before[index] & !(PICKS_RIGHT | MAY_SPREAD) | right | spreads, "{index}");
        }
    }
}

#[test]
fn a_place_whose_neighbours_do_not_all_exist_is_left_alone() {
    for (place, is_safe) in [(0, false), (1, true), (88, true), (89, false), (100, false), (u32::MAX, false)] {
        let mut pixels = [0; 100];
        Mover::move_batch(&table(0), &mut pixels, &mut [place], &mut [0], &mut false);
        assert_eq!(pixels.contains(&WATER), is_safe, "{place}");
    }
}

//! Completing a noisy-MAX table from the rows that Microsoft's tools wrote into BIF files.

/// Fills each row of NaN from the leak row, where every parent is in its first state, and the rows
/// where just one parent is not. Stops short if one of those is missing.
///
/// Each such parent scales the leak's cumulative distribution as it does alone. Where a parent
/// lowers the child's state the product can pass one, and is capped there.
pub fn complete(cells: &mut [f64], parent_states: &[usize], width: usize) {
    let mut cumulative = vec![0.0; width];
    for row in 0..cells.len() / width {
        if !cells[row * width].is_nan() {
            continue;
        }
        let (earlier, rest) = cells.split_at_mut(row * width);
        let Some(leak) = earlier.get(..width) else { return };
        cumulative.iter_mut().zip(running_sums(leak)).for_each(|(value, sum)| *value = sum);
        let mut stride = 1;
        for &states in parent_states.iter().rev() {
            let alone = row / stride % states * stride;
            stride *= states;
            let Some(alone) = earlier.get(alone * width..(alone + 1) * width) else { return };
            for (value, (with, without)) in
                cumulative.iter_mut().zip(running_sums(alone).zip(running_sums(leak)))
            {
                *value *= if without > 0.0 { with / without } else { 0.0 };
            }
        }
        let mut below = 0.0f64;
        for (cell, &value) in rest.iter_mut().zip(&cumulative) {
            *cell = (value.min(1.0) - below).max(0.0);
            below += *cell;
        }
    }
}

fn running_sums(row: &[f64]) -> impl Iterator<Item = f64> {
    row.iter().scan(0.0, |sum, &cell| {
        *sum += cell;
        Some(*sum)
    })
}

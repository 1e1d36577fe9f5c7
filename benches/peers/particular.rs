//! Times the `particular` crate on bodies from standard input, one `m x y z` to a line, and prints
//! the seconds that its fastest method takes for one evaluation of the forces: in f64, then in f32.

use std::hint::black_box;
use std::time::Instant;

use particular::prelude::*;

fn median_seconds(mut work: impl FnMut()) -> f64 {
    let mut times = [(); 15].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

macro_rules! fastest {
    ($rows:expr, $float:ty, $($lanes:literal),*) => {{
        let body = |row: &Vec<f64>| ([1, 2, 3].map(|axis| row[axis] as $float), row[0] as $float);
        let bodies: Vec<([$float; 3], $float)> = $rows.iter().map(body).collect();
        let points: Vec<_> = bodies.iter().map(|body| body.point_mass()).collect();
        let each_pair_once = median_seconds(|| {
            black_box(sequential::BruteForcePairs.compute(black_box(&points[..])));
        });
        each_pair_once$(.min(median_seconds(|| {
            let method = &mut sequential::BruteForceSIMD::<$lanes>;
            black_box(black_box(&bodies).iter().accelerations(method));
        })))*
    }};
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let rows = text
        .lines()
        .map(|line| line.split(' ').map(str::parse).collect());
    let rows: Vec<Vec<f64>> = rows.collect::<Result<_, _>>()?;
    let (double, single) = (fastest!(rows, f64, 2, 4), fastest!(rows, f32, 4, 8));
    println!("{double} {single}");
    Ok(())
}

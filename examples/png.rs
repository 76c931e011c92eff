//! Stirs some ink and writes the picture as a PNG.
//!
//! ```sh
//! cargo run --release --example png -- ink.png
//! ```

use plash::{Simulation, Splat};
use std::error::Error;
use std::fs::File;
use std::io::BufWriter;

const SCENE: &str = r##"{
    "engine": "ink",
    "width": 640,
    "height": 360,
    "seed": 1,
    "options": { "background": "#05060a" }
}"##;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "ink.png".into());
    let mut simulation = Simulation::new(&SCENE.parse()?)?;

    // Two jets that meet a little off centre, for a second and a half.
    let jets = [([0.15, 0.46], 1.2, "#ff5c39".parse()?), ([0.85, 0.54], -1.2, "#2f9bff".parse()?)];
    for _ in 0..90 {
        for ([x, y], speed, color) in jets {
            simulation.inject(&Splat::at(x, y).velocity([speed, 0.0]).color(color))?;
        }
        simulation.step(1.0 / 60.0)?;
    }

    let file = BufWriter::new(File::create(&path)?);
    let mut encoder = png::Encoder::new(file, simulation.width() as u32, simulation.height() as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(simulation.render())?;
    writer.finish()?;
    println!("wrote {path}");
    Ok(())
}

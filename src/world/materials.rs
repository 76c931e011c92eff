//! The scene key `materials`: what each liquid is, as a row of numbers.

use crate::color::Color;
use crate::error::{Error, ErrorKind, Result, listed};
use crate::scene::{Limits, Reader};
use crate::value::Value;

pub(crate) const MOST_MATERIALS: usize = 32;
const LONGEST_NAME: usize = 32;
/// Stands in the place of a material's index, for what colours the air.
pub(crate) const SMOKE: u8 = u8::MAX;

/// A name that can be copied: its length and its bytes, with room to show that it is too long.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MaterialName(u8, [u8; LONGEST_NAME + 4]);

impl MaterialName {
    pub fn new(name: &str) -> Self {
        let mut bytes = [0; LONGEST_NAME + 4];
        let length = (0..=bytes.len()).rfind(|&length| name.is_char_boundary(length)).unwrap_or(0);
        bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
        Self(length as u8, bytes)
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.1[..usize::from(self.0)]).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Material {
    pub density: f32,
    pub viscosity: f32,
    pub friction: f32,
    pub expansion: f32,
    pub opacity: f32,
    pub glow: f32,
    /// `None` takes its colour from the options.
    pub color: Option<Color>,
}

const WATER: Material =
    Material { density: 1.0, viscosity: 0.0, friction: 0.0, expansion: 0.0, opacity: 1.0, glow: 0.0, color: None };

const fn colored(rgb: u32) -> Material {
    Material { color: Some(Color::opaque(rgb)), ..WATER }
}

const BUILT_IN: [(&str, Material); 5] = [
    ("water", WATER),
    ("oil", Material { density: 0.8, viscosity: 0.0004, opacity: 0.92, ..colored(0xf2c230) }),
    ("honey", Material { density: 1.4, viscosity: 0.1, opacity: 0.97, ..colored(0xe08508) }),
    ("wax", Material { density: 1.03, viscosity: 0.002, expansion: 0.1, glow: 1.0, ..colored(0xff4a3d) }),
    ("sand", Material { density: 2.0, friction: 0.62, ..colored(0xdcb878) }),
];

impl Material {
    /// Reads what a scene changes of it.
    pub fn read(self, reader: &mut Reader) -> Self {
        let mut number = |about, key, limits, usual| reader.about(about).optional_number(key, limits).unwrap_or(usual);
        Self {
            density: number("Water's is 1.", "density", Limits(0.05, 20.0), self.density),
            viscosity: number("In heights² per second.", "viscosity", Limits(0.0, 1000.0), self.viscosity),
            friction: number("The tangent of the slope that it heaps to.", "friction", Limits(0.0, 2.0), self.friction),
            expansion: number(
                "The share of its density that a temperature of 1 takes.",
                "expansion",
                Limits(0.0, 0.9),
                self.expansion,
            ),
            opacity: number("How much it hides what is behind it.", "opacity", Limits::UNIT, self.opacity),
            glow: number("How much it shines by its own light.", "glow", Limits::UNIT, self.glow),
            color: reader.optional_color("color").or(self.color),
        }
    }

    #[cfg(not(plash_exports))]
    pub fn describe(reader: &mut Reader) {
        WATER.read(reader);
    }
}

/// Empty in an engine that has none. Water comes first.
#[derive(Clone, Default)]
pub(crate) struct Materials {
    pub stated: Value,
    pub names: Vec<String>,
    pub rows: Vec<Material>,
}

impl Materials {
    /// A material is a field too, so it cannot have one of the `taken` names.
    pub fn read(stated: Option<&Value>, taken: &[&str]) -> Result<Self> {
        let (names, rows) = BUILT_IN.iter().map(|&(name, row)| (name.into(), row)).unzip();
        let mut table = Self { stated: stated.cloned().unwrap_or_default(), names, rows };
        if let Some(other) = stated.filter(|stated| !matches!(stated, Value::Map(_))) {
            return Err(Error::must_be(ErrorKind::Type, "scene.materials", "an object", other));
        }
        for (name, stated) in stated.map_or(&[][..], Value::entries).iter().filter(|entry| entry.1 != Value::Null) {
            let index = table.names.iter().position(|known| known == name).unwrap_or(table.names.len());
            if index == MOST_MATERIALS {
                return Err(Error::of_range(&["a scene may have at most 32 materials, with the built-in ones"]));
            } else if !(1..=LONGEST_NAME).contains(&name.len()) || taken.contains(&name.as_str()) {
                let allowed = ["1 to 32 bytes long, and none of ", &listed(taken)].concat();
                return Err(
                    Error::must_be(ErrorKind::Range, "a material's name", &allowed, &name.as_str().into()).within(name)
                );
            } else if index == table.names.len() {
                table.names.push(name.clone());
                table.rows.push(WATER);
            }
            let mut reader = Reader::new(&["materials.", name].concat(), stated);
            table.rows[index] = table.rows[index].read(&mut reader);
            reader.finish().map_err(|error| error.within(name))?;
        }
        Ok(table)
    }

    pub fn position(&self, name: &str) -> Option<u8> {
        self.names.iter().position(|known| known == name).map(|index| index as u8)
    }

    /// The material that a key names, which is water if it is absent.
    pub fn find(&self, name: Option<&str>) -> Result<u8> {
        // Only a caller in Rust can name one to an engine that has none, so the other wasm builds link none of this.
        let Some(name) = name.filter(|_| cfg!(any(feature = "liquid", not(plash_exports)))) else { return Ok(0) };
        let smoke = (!self.names.is_empty()).then_some("smoke");
        self.position(name).or((smoke == Some(name)).then_some(SMOKE)).ok_or_else(|| {
            let names: Vec<&str> = self.names.iter().map(String::as_str).chain(smoke).collect();
            Error::unknown(ErrorKind::Range, "material", name, &names).within("material")
        })
    }

    pub fn color(&self, material: u8) -> Option<Color> {
        if material == SMOKE { Some(Color::opaque(0xa4abb8)) } else { self.rows.get(usize::from(material))?.color }
    }
}

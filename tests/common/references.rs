//! Small reference pictures in `tests/references`. `PERILUNE_UPDATE_REFERENCES=1` writes them again.

use std::path::Path;

use image::RgbImage;

/// Drivers round differently, so a pixel counts as changed only past this, and this many may be.
const TOLERANCE: u8 = 32;
const MOST_CHANGED: usize = 12;

#[track_caller]
pub fn assert_looks_like(picture: &RgbImage, name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/references").join(format!("{name}.png"));
    if std::env::var_os("PERILUNE_UPDATE_REFERENCES").is_some() {
        // Dropping the lowest bits, which are mostly dither, makes the file a third of the size.
        let coarse = RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
            picture[(x, y)].0.map(|value| value & !7).into()
        });
        return coarse.save(&path).unwrap();
    }
    let reference = image::open(&path).expect(name).into_rgb8();
    let is_changed =
        |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (0..3).any(|c| a[c].abs_diff(b[c]) > TOLERANCE);
    let changed = picture.pixels().zip(reference.pixels()).filter(is_changed).count();
    if picture.dimensions() != reference.dimensions() || changed > MOST_CHANGED {
        let kept = std::env::temp_dir().join(format!("perilune-{name}.png"));
        picture.save(&kept).unwrap();
        panic!("{changed} pixels of {} differ from {}", kept.display(), path.display());
    }
}

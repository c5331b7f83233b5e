use std::ops::Range;
use std::sync::Arc;

use image::RgbImage;

use super::{Quality, Renderer, adapters};
use crate::math::geometry::{Point, point};
use crate::strokes::list::{DisplayList, TrailPoint, Trails};
use crate::strokes::{Canvas, Color, Pen, TextStyle};

const WHITE: Color = Color::hex(0xffffff);

fn list(size: [u32; 2], glow: f64, draw: impl FnOnce(&mut Canvas)) -> DisplayList {
    let mut canvas = Canvas::new(Point::from(size.map(f64::from)), Color::hex(0), false, glow, 1.0);
    draw(&mut canvas);
    canvas.finish()
}

fn picture(size: [u32; 2], glow: f64, draw: impl FnOnce(&mut Canvas)) -> RgbImage {
    Renderer::offscreen().unwrap().capture(&list(size, glow, draw), size).unwrap()
}

fn pixel(image: &RgbImage, x: u32, y: u32) -> [u8; 3] {
    image.get_pixel(x, y).0
}

/// The light in a column, in fully lit pixels.
fn light_in_column(image: &RgbImage, x: u32) -> f64 {
    (0..image.height()).map(|y| (f64::from(pixel(image, x, y)[0]) / 255.0).powi(2)).sum()
}

/// Level trails, so many at each height.
struct Bundles(Vec<f64>);

impl Trails for Bundles {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn points(&self, trail: usize, range: Range<usize>, out: &mut Vec<TrailPoint>) {
        out.extend(
            (range.start..range.end.min(5))
                .map(|step| TrailPoint { at: point(4.0 + 14.0 * step as f64, self.0[trail]), tone: 0.0 }),
        );
    }
}

fn bundles(canvas: &mut Canvas, counts: &[(f64, usize)], revealed: usize, marks: Vec<[TrailPoint; 2]>) {
    let heights = counts.iter().flat_map(|&(y, count)| std::iter::repeat_n(y, count)).collect();
    canvas.trails((Arc::new(Bundles(heights)), 1), revealed, marks, &[Color::hex(0x2ff0e0); 4]);
}

#[test]
fn a_stroke_is_as_wide_as_asked_at_any_slope_and_scale() {
    for (width, rise, scale) in [(4.0, 0.0, 1), (2.5, 30.0, 1), (0.5, 7.0, 1), (2.0, 0.0, 3)] {
        let list = list([64, 64], 0.0, |canvas| {
            canvas.line(point(2.0, 10.3), point(62.0, 10.3 + rise), Pen::new(WHITE, width))
        });
        let image = Renderer::offscreen().unwrap().capture(&list, [64 * scale; 2]).unwrap();
        let across = (20..40).map(|x| light_in_column(&image, x * scale)).sum::<f64>() / 20.0 * 60.0
            / 60f64.hypot(rise);
        assert!((across - width * f64::from(scale)).abs() < 0.08, "{width} drawn {across} wide");
    }
}

#[test]
fn joins_are_no_brighter_than_lines_and_a_line_of_no_length_is_a_dot() {
    let image = picture([64, 64], 0.0, |canvas| {
        canvas.path(
            [(8.0, 8.0), (32.0, 8.0), (32.0, 8.0), (32.0, 40.0), (10.0, 9.0)],
            Pen::new(WHITE.faded(0.5), 5.0),
        );
        canvas.dot(point(52.0, 52.0), Pen::new(WHITE.faded(0.5), 5.0));
    });
    let brightest = image.pixels().map(|pixel| pixel[0]).max().unwrap();
    assert_eq!([pixel(&image, 32, 8)[0], pixel(&image, 32, 22)[0], pixel(&image, 52, 52)[0]], [brightest; 3]);
    assert!(brightest.abs_diff(128) <= 1);
}

#[test]
fn red_stays_red_in_a_capture_of_awkward_size() {
    let image = picture([1001, 701], 0.5, |canvas| {
        canvas.line(point(990.5, 0.0), point(990.5, 701.0), Pen::new(Color::hex(0xff0000), 3.0));
        canvas.fill(&[(0.0, 600.0), (200.0, 600.0), (200.0, 701.0), (0.0, 701.0)], Color::hex(0x0000ff));
    });
    assert_eq!(image.dimensions(), (1001, 701));
    assert!(
        [0, 350, 700]
            .iter()
            .all(|&y| pixel(&image, 990, y) == [255, 0, 0] && pixel(&image, 500, y) == [0; 3])
    );
    assert_eq!(pixel(&image, 0, 700), [0, 0, 255]);
    assert!(matches!(pixel(&image, 984, 350), [20..200, 0, 0]), "the glow is red too");
}

#[test]
fn fifty_thousand_ghosts_outshine_five_thousand_and_a_lone_one_still_shows() {
    let image = picture([64, 64], 0.0, |canvas| {
        bundles(canvas, &[(10.5, 50_000), (20.5, 5_000), (30.5, 500), (40.5, 1)], usize::MAX, Vec::new())
    });
    let [most, many, some, lone, none] =
        [10, 20, 30, 40, 50].map(|y| pixel(&image, 25, y).map(u32::from).iter().sum::<u32>());
    assert!(
        most > many + 60 && many > some + 60 && some > lone + 60 && lone > 50 && none == 0,
        "{most} {many} {some} {lone}"
    );
    assert_eq!(pixel(&image, 18, 40), pixel(&image, 25, 40), "a join counts once");
}

#[test]
fn trails_revealed_bit_by_bit_count_as_if_drawn_at_once_and_marks_leave_no_trace() {
    let mark = [point(5.0, 3.3), point(50.0, 30.0)].map(|at| TrailPoint { at, tone: 1.4 });
    let frame = |revealed, marks| {
        list([64, 64], 0.0, |canvas| bundles(canvas, &[(10.2, 7), (20.5, 1)], revealed, marks))
    };
    let mut renderer = Renderer::offscreen().unwrap();
    let partial = renderer.capture(&frame(2, vec![mark]), [64, 64]).unwrap();
    assert!(
        pixel(&partial, 10, 20) != [0; 3]
            && pixel(&partial, 55, 20) == [0; 3]
            && pixel(&partial, 45, 27) != [0; 3]
    );
    let whole = frame(usize::MAX, Vec::new());
    assert!(
        renderer.capture(&whole, [64, 64]).unwrap()
            == Renderer::offscreen().unwrap().capture(&whole, [64, 64]).unwrap()
    );
}

#[test]
fn the_processor_counts_as_the_shader_does_and_takes_its_marks_away_again() {
    /// Bent spokes of every slope and tone, which run off the picture, among many trails with no points.
    struct Spokes(usize);
    impl Trails for Spokes {
        fn count(&self) -> usize {
            self.0
        }

        fn points(&self, trail: usize, range: Range<usize>, out: &mut Vec<TrailPoint>) {
            let at = |step: usize| {
                let angle = trail as f64 * 0.131 + step as f64 * 0.07;
                point(48.3, 50.6) + Point::from_angle(angle) * (9.0 + 17.0 * step as f64)
            };
            // With either count, no twelfth trail is one of the strands, which have more weight.
            let steps =
                range.start..range.end.min(if trail < 400 && trail.is_multiple_of(12) { 6 } else { 0 });
            out.extend(steps.map(|step| TrailPoint { at: at(step), tone: (trail % 7) as f32 / 2.0 }));
        }
    }
    let tones = [0x00ffff, 0x0000ff, 0xffff00, 0xff00ff].map(Color::hex);
    let frame = |count, marks| {
        list([96, 100], 0.0, |canvas| {
            canvas.trails((Arc::new(Spokes(count)), count as u64), usize::MAX, marks, &tones)
        })
    };
    let (many, mut renderer) = (super::density::FEWEST_FOR_PROCESSOR, Renderer::offscreen().unwrap());
    for size in [[96, 100], [384, 400]] {
        let by_shader = renderer.capture(&frame(many - 1, Vec::new()), size).unwrap();
        let by_processor = renderer.capture(&frame(many, Vec::new()), size).unwrap();
        let apart = |(a, b): (&u8, &u8)| a.abs_diff(*b);
        let differences: Vec<u8> = by_shader.iter().zip(by_processor.iter()).map(apart).collect();
        assert!(by_shader.iter().filter(|&&level| level > 20).count() > 1_000);
        // The two round differently, which shows only where a line barely touches a pixel.
        let total = |levels: &[u8]| levels.iter().map(|&level| u32::from(level)).sum::<u32>();
        assert!(differences.iter().all(|&apart| apart <= 12), "{:?}", differences.iter().max());
        assert!(50 * total(&differences) < total(&by_shader), "{}", total(&differences));
        let mark = [point(5.0, 3.3), point(50.0, 90.0)].map(|at| TrailPoint { at, tone: 1.4 });
        assert!(renderer.capture(&frame(many, vec![mark]), size).unwrap() != by_processor);
        assert!(renderer.capture(&frame(many, Vec::new()), size).unwrap() == by_processor);
    }
}

#[test]
fn tiles_meet_without_seams() {
    let mut renderer = Renderer::offscreen().unwrap();
    let mut difference = |glow: f64| -> Vec<i32> {
        let list = list([120, 90], glow, |canvas| {
            canvas.circle(point(60.0, 45.0), 30.0, Pen::new(WHITE, 2.0));
            bundles(canvas, &[(20.3, 3), (60.0, 30)], usize::MAX, Vec::new());
        });
        let [whole, tiled] =
            [1_000, 170].map(|side| renderer.capture_in_tiles(&list, [480, 360], side, &|_| {}).unwrap());
        whole.pixels().zip(tiled.pixels()).map(|(a, b)| i32::from(a[1]) - i32::from(b[1])).collect()
    };
    assert!(difference(0.0).iter().all(|apart| apart.abs() <= 2));
    // The glow of tiles comes from a smaller drawing, so it may differ a little, but never by a step.
    let glowing = difference(0.5);
    let across = (0..360).map(|y| glowing[y * 480 + 170] - glowing[y * 480 + 169]);
    let down = (0..480).map(|x| glowing[170 * 480 + x] - glowing[169 * 480 + x]);
    let worst = across.chain(down).map(i32::abs).max().unwrap();
    assert!(worst <= 2, "{worst}");
}

#[test]
fn low_quality_is_the_same_picture_without_its_glow_on_any_target() {
    use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
    let gpu = Renderer::offscreen().unwrap().gpu;
    for (paper, format) in [(false, Rgba8Unorm), (true, Rgba8Unorm), (false, Rgba8UnormSrgb)] {
        let (ground, ink) = if paper { (WHITE, Color::hex(0x203060)) } else { (Color::hex(0x03050c), WHITE) };
        let mut canvas = Canvas::new(point(64.0, 64.0), ground, paper, 0.0, 1.0);
        bundles(&mut canvas, &[(40.5, 30)], usize::MAX, Vec::new());
        canvas.fill(&[(0.0, 50.0), (64.0, 50.0), (64.0, 64.0), (0.0, 64.0)], Color::hex(0x4080c0));
        canvas.text(point(4.0, 20.0), "Crisp", TextStyle::new(14.0, ink));
        // Not over the trails, whose light past white only high quality keeps.
        for [top, bottom] in [[0.0, 36.0], [46.0, 64.0]] {
            canvas.fill(&[(40.0, top), (64.0, top), (64.0, bottom), (40.0, bottom)], ground.faded(0.5));
        }
        let (list, mut renderer) = (canvas.finish(), Renderer::new(gpu.clone(), format).unwrap());
        let [high, low] = [Quality::High, Quality::Low].map(|quality| {
            renderer.quality = quality;
            renderer.capture(&list, [64, 64]).unwrap()
        });
        assert!(pixel(&low, 20, 40) != pixel(&low, 20, 45), "the trails show");
        for ((x, y, high), low) in high.enumerate_pixels().zip(low.pixels()) {
            let is_close = (0..3).all(|channel| high[channel].abs_diff(low[channel]) <= 12);
            assert!(is_close, "{high:?} and {low:?} at {x}, {y} with {format:?}, paper {paper}");
        }
    }
}

#[test]
fn low_quality_keeps_a_tint_as_faint_as_a_turrets_cone() {
    for (paper, ground) in [(false, Color::hex(0x03050d)), (true, WHITE)] {
        let mut canvas = Canvas::new(point(64.0, 64.0), ground, paper, 0.0, 1.0);
        for (left, alpha) in [(16.0, 0.0012), (32.0, 0.02), (48.0, 0.06)] {
            let corners = [(left, 0.0), (left + 16.0, 0.0), (left + 16.0, 64.0), (left, 64.0)];
            canvas.fill(&corners, Color::hex(0xe0205a).faded(alpha));
        }
        let (list, mut renderer) = (canvas.finish(), Renderer::offscreen().unwrap());
        let [high, low] = [Quality::High, Quality::Low].map(|quality| {
            renderer.quality = quality;
            let image = renderer.capture(&list, [64, 64]).unwrap();
            let channel = usize::from(paper);
            [24, 40, 56]
                .map(|x| f64::from(pixel(&image, x, 9)[channel].abs_diff(pixel(&image, 8, 9)[channel])))
        });
        for (high, low) in high.into_iter().zip(low) {
            assert!((0.35 * high..1.5 * high).contains(&low), "{high} and {low}, paper {paper}");
        }
    }
}

#[test]
fn each_of_five_tones_keeps_its_own_colour() {
    struct Rungs;
    impl Trails for Rungs {
        fn count(&self) -> usize {
            5
        }

        fn points(&self, trail: usize, range: Range<usize>, out: &mut Vec<TrailPoint>) {
            let at = |end: usize| point(4.0 + 50.0 * end as f64, 10.5 + 10.0 * trail as f64);
            out.extend(
                (range.start..range.end.min(2)).map(|end| TrailPoint { at: at(end), tone: trail as f32 }),
            );
        }
    }
    let tones = [0x00ffff, 0x0000ff, 0xffff00, 0xff00ff, 0xff0000].map(Color::hex);
    let image =
        picture([64, 64], 0.0, |canvas| canvas.trails((Arc::new(Rungs), 1), usize::MAX, Vec::new(), &tones));
    for (y, tone) in (10..).step_by(10).zip(tones) {
        assert_eq!(pixel(&image, 30, y).map(|level| level > 20), tone.rgb.map(|level| level > 0.5), "{y}");
    }
}

#[test]
fn light_that_was_kept_is_never_stale() {
    let frame = |height: f64, opacity: f64| {
        let mark = [point(5.0, height), point(50.0, height + 9.0)].map(|at| TrailPoint { at, tone: 0.0 });
        list([64, 128], 0.0, |canvas| {
            canvas.faded(opacity, |canvas| bundles(canvas, &[(10.2, 7), (110.5, 1)], usize::MAX, vec![mark]))
        })
    };
    for (quality, size) in [(Quality::High, [64, 128]), (Quality::Low, [129, 259])] {
        let renderer = || Renderer { quality, ..Renderer::offscreen().unwrap() };
        let mut kept = renderer();
        for list in [frame(28.0, 1.0), frame(60.0, 1.0), frame(60.0, 0.5)] {
            assert!(kept.capture(&list, size).unwrap() == renderer().capture(&list, size).unwrap());
        }
    }
}

#[test]
fn a_destroyed_device_gives_an_error_and_the_next_picture_a_new_one() {
    let list = list([32, 32], 0.4, |canvas| bundles(canvas, &[(9.5, 3)], usize::MAX, Vec::new()));
    let mut kept = None;
    let before = Renderer::capture_keeping(&mut kept, &list, [32, 32], &|_| {}).unwrap();
    let renderer = kept.as_mut().unwrap();
    renderer.gpu.device.destroy();
    assert!(renderer.capture(&list, [32, 32]).is_err());
    assert!(Renderer::capture_keeping(&mut kept, &list, [32, 32], &|_| {}).unwrap() == before);
}

#[test]
fn an_adapter_that_fails_gives_way_to_the_next_and_the_last_error_names_them_all() {
    let (instance, mut names) = (adapters::headless_instance(), Vec::new());
    let error = adapters::first_that_works::<()>(&instance, |gpu| {
        names.push(gpu.name());
        Err(gpu.failure("it is a test"))
    });
    assert!(names.iter().all(|name| error.as_ref().unwrap_err().to_string().contains(name)));
    // With only one adapter there is no next, and then this fails too.
    let second = adapters::first_that_works(&instance, |gpu| match gpu.name() == names[0] {
        true => Err(gpu.failure("it is the first")),
        false => Ok(gpu.name()),
    });
    assert_eq!(second.ok().as_ref(), names.iter().find(|name| **name != names[0]));
}

#[test]
fn every_shader_translates_for_directx_and_metal() {
    use naga::back::{hlsl, msl, pipeline_constants::process_overrides};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let (shared, mut entry_points) = (std::fs::read_to_string(folder.join("frame.wgsl")).unwrap(), 0);
    for file in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        let own = if file.ends_with("frame.wgsl") {
            String::new()
        } else {
            std::fs::read_to_string(&file).unwrap()
        };
        let module = naga::front::wgsl::parse_str(&(shared.clone() + &own)).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
        for (entry, value) in module.entry_points.iter().flat_map(|entry| [(entry, 0.0), (entry, 1.0)]) {
            let constants =
                module.overrides.iter().map(|(_, own)| (own.name.clone().unwrap(), value)).collect();
            let (module, info) =
                process_overrides(&module, &info, Some((entry.stage, &entry.name)), &constants).unwrap();
            let (mut text, options) =
                (String::new(), (hlsl::Options::default(), hlsl::PipelineOptions::default()));
            let written =
                hlsl::Writer::new(&mut text, &options.0, &options.1).write(&module, &info, None).unwrap();
            assert!(written.entry_point_names.iter().all(Result::is_ok), "{file:?} {}", entry.name);
            let options = msl::Options { lang_version: (2, 1), ..Default::default() };
            let (_, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
            assert!(written.entry_point_names.iter().all(Result::is_ok), "{file:?} {}", entry.name);
            entry_points += 1;
        }
    }
    assert!(entry_points > 20);
}

#[test]
fn an_adapter_that_cannot_compile_one_of_the_shaders_gives_no_renderer() {
    // The first device is too small for the shaders of lines, and the second for that of trails.
    let faults: [fn(&mut wgpu::Limits); 2] =
        [|limits| limits.max_vertex_attributes = 3, |limits| limits.max_compute_workgroup_size_x = 1];
    for fault in faults {
        let adapter = Renderer::offscreen().unwrap().gpu.adapter;
        let mut limits = adapter.limits();
        fault(&mut limits);
        let gpu = super::Gpu::new(adapter, limits).unwrap();
        assert!(Renderer::new(gpu, super::PICTURE_FORMAT).is_err());
    }
}

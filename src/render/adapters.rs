//! Finding a graphics adapter that works.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use wgpu::DeviceType;

use super::Gpu;
use crate::error::{Error, Result};

/// For tests: while this file exists, the driver acts as if it were being reset.
static RESET_FILE: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os("PERILUNE_RESET_FILE").map(PathBuf::from));

static WINDOW_BACKEND: Mutex<Option<wgpu::Backend>> = Mutex::new(None);

/// Pictures will be drawn with the window's backend alone. It is known to work, and starting the others takes time.
/// Under Wine, starting OpenGL while a window is being drawn can hang both. OpenGL itself may work only in a window,
/// so it rules nothing out.
pub fn note_window_backend(backend: wgpu::Backend) {
    *WINDOW_BACKEND.lock().unwrap_or_else(PoisonError::into_inner) =
        (backend != wgpu::Backend::Gl).then_some(backend);
}

pub(super) fn is_in_injected_reset() -> bool {
    RESET_FILE.as_ref().is_some_and(|file| file.exists())
}

pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Nothing here draws indirectly, so a device need not compile the shader that checks such draws.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor)
}

pub(super) fn headless_instance() -> wgpu::Instance {
    let usual = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let window_backend = *WINDOW_BACKEND.lock().unwrap_or_else(PoisonError::into_inner);
    instance(wgpu::InstanceDescriptor {
        backends: window_backend.map_or(usual.backends, Into::into),
        ..usual
    })
}

/// Lower is tried first.
fn preference(info: &wgpu::AdapterInfo, saves_power: bool) -> (u8, bool) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => saves_power.into(),
        DeviceType::IntegratedGpu => (!saves_power).into(),
        DeviceType::Other | DeviceType::VirtualGpu => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == wgpu::Backend::Gl)
}

/// Tries each adapter in turn, from the fastest down to software, until `prepare` makes something of one.
pub fn first_that_works<T>(
    instance: &wgpu::Instance,
    mut prepare: impl FnMut(Gpu) -> Result<T>,
) -> Result<T> {
    let saves_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|_| !is_in_injected_reset());
    adapters.sort_by_cached_key(|adapter| preference(&adapter.get_info(), saves_power));
    let mut causes = Vec::new();
    for adapter in adapters {
        let limits = adapter.limits();
        match Gpu::new(adapter, limits).and_then(&mut prepare) {
            Ok(prepared) => return Ok(prepared),
            Err(error) => causes.push(error.to_string()),
        }
    }
    let cause = if causes.is_empty() { "none answered".to_owned() } else { causes.join("; ") };
    Err(Error::failure(format!(
        "no usable graphics adapter was found ({cause}): install a Vulkan, Metal, DirectX 12 or OpenGL 4.3 driver; a software one such as Debian's mesa-vulkan-drivers will do"
    )))
}

//! A context straight on a device, with no display server.

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;

use super::{Context, Opened};

struct Egl(PossiblyCurrentContext);

pub(super) fn open(min_version: [u32; 2]) -> Opened {
    let mut outcome = Err("EGL: no device".to_owned());
    for device in Device::query_devices().map_err(|cause| format!("EGL: {cause}"))? {
        outcome = open_on(&device, min_version).map_err(|cause| format!("EGL: {cause}"));
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

fn open_on(
    device: &Device,
    [major, minor]: [u32; 2],
) -> Result<(Box<dyn Context>, glow::Context), Error> {
    let template = ConfigTemplateBuilder::new()
        .with_api(Api::OPENGL)
        .with_surface_type(ConfigSurfaceTypes::empty());
    let attributes = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(major as u8, minor as u8))));
    // SAFETY: no window or display handle is passed, and functions are looked up while the
    // context is current.
    unsafe {
        let display = Display::with_device(device, None)?;
        let config = display.find_configs(template.build())?.next().ok_or(ErrorKind::BadConfig)?;
        let context =
            display.create_context(&config, &attributes.build(None))?.make_current_surfaceless()?;
        let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        Ok((Box::new(Egl(context)), gl))
    }
}

impl Context for Egl {
    fn make_current(&self) {
        // This fails only for a lost context, in which drawing does nothing.
        let _ = self.0.make_current_surfaceless();
    }
}

impl Drop for Egl {
    fn drop(&mut self) {
        // A context that is current outlives its destruction.
        let _ = self.0.make_not_current_in_place();
    }
}

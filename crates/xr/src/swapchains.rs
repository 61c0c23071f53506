//! The two swapchains, and drawing a scene into them.

use std::num::NonZeroU32;

use glam::camera::rh::proj::opengl::frustum;
use gripwright_render::{Camera, Encoding, Eye, Renderer, glow};
use openxr::{
    CompositionLayerProjectionView, Extent2Di, OpenGL, Rect2Di, Session, Swapchain,
    SwapchainCreateFlags, SwapchainCreateInfo, SwapchainSubImage, SwapchainUsageFlags, SystemId,
    View, ViewConfigurationType,
};

use crate::error::{During, XrError};
use crate::{FrameOutput, Pose};

pub(crate) const STEREO: ViewConfigurationType = ViewConfigurationType::PRIMARY_STEREO;
/// Metres. A hand may come right up to the face.
const NEAR: f32 = 0.02;
const FAR: f32 = 100.0;
/// Best first. OpenXR takes every format that is not sRGB as linear, where few bits band.
const FORMATS: [(u32, Encoding); 8] = [
    (glow::SRGB8_ALPHA8, Encoding::Srgb),
    (glow::RGBA16F, Encoding::Linear),
    (glow::RGBA16, Encoding::Linear),
    (glow::SRGB8, Encoding::Srgb),
    (glow::RGB16F, Encoding::Linear),
    (glow::R11F_G11F_B10F, Encoding::Linear),
    (glow::RGB10_A2, Encoding::Linear),
    (glow::RGBA8, Encoding::Linear),
];

struct Chain {
    swapchain: Swapchain<OpenGL>,
    textures: Vec<u32>,
    size: [u32; 2],
}

pub(crate) struct Swapchains {
    chains: Vec<Chain>,
    encoding: Encoding,
}

impl Swapchains {
    pub fn new(session: &Session<OpenGL>, system: SystemId) -> Result<Self, XrError> {
        let offered = session.enumerate_swapchain_formats().during("list its swapchain formats")?;
        let (format, encoding) = choose_format(&offered)
            .ok_or_else(|| XrError::Graphics("the runtime offers no usual colour format".into()))?;
        let views = session
            .instance()
            .enumerate_view_configuration_views(system, STEREO)
            .during("describe the eyes")?;
        let chains = views.iter().map(|view| {
            let size = [view.recommended_image_rect_width, view.recommended_image_rect_height];
            let swapchain = session.create_swapchain(&SwapchainCreateInfo {
                create_flags: SwapchainCreateFlags::EMPTY,
                usage_flags: SwapchainUsageFlags::COLOR_ATTACHMENT | SwapchainUsageFlags::SAMPLED,
                format,
                sample_count: 1,
                width: size[0],
                height: size[1],
                face_count: 1,
                array_size: 1,
                mip_count: 1,
            })?;
            Ok(Chain { textures: swapchain.enumerate_images()?, swapchain, size })
        });
        Ok(Self {
            chains: chains.collect::<openxr::Result<_>>().during("make a swapchain")?,
            encoding,
        })
    }

    /// Draws each view, and describes the pictures for the compositor. Gives none if a view is
    /// unusable.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        reply: &FrameOutput,
        views: &[View],
    ) -> openxr::Result<Vec<CompositionLayerProjectionView<'_, OpenGL>>> {
        let cameras: Vec<_> = views.iter().filter_map(camera).collect();
        if cameras.len() != self.chains.len() {
            return Ok(Vec::new());
        }
        let mut eyes = Vec::new();
        for (chain, mut camera) in self.chains.iter_mut().zip(cameras) {
            camera.world_from_camera = reply.world_from_tracking * camera.world_from_camera;
            let index = chain.swapchain.acquire_image()? as usize;
            chain.swapchain.wait_image(openxr::Duration::INFINITE)?;
            let name = chain.textures.get(index).copied().and_then(NonZeroU32::new);
            let texture =
                glow::NativeTexture(name.ok_or(openxr::sys::Result::ERROR_RUNTIME_FAILURE)?);
            eyes.push(Eye { camera, texture, size: chain.size, encoding: self.encoding });
        }
        renderer.draw_to_eyes(&reply.scene, &eyes);
        for chain in &mut self.chains {
            chain.swapchain.release_image()?;
        }
        let described = self.chains.iter().zip(views).map(|(chain, view)| {
            let extent = Extent2Di { width: chain.size[0] as i32, height: chain.size[1] as i32 };
            let whole = Rect2Di { extent, ..Default::default() };
            let picture = SwapchainSubImage::new().swapchain(&chain.swapchain).image_rect(whole);
            CompositionLayerProjectionView::new().pose(view.pose).fov(view.fov).sub_image(picture)
        });
        Ok(described.collect())
    }
}

fn choose_format(offered: &[u32]) -> Option<(u32, Encoding)> {
    FORMATS.into_iter().find(|(format, _)| offered.contains(format))
}

fn camera(view: &View) -> Option<Camera> {
    let fov = view.fov;
    let [left, right, bottom, top] =
        [fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up]
            .map(|angle| NEAR * angle.tan());
    let clip_from_camera =
        Some(frustum(left, right, bottom, top, NEAR, FAR)).filter(|matrix| matrix.is_finite())?;
    Some(Camera { world_from_camera: Pose::from_xr(view.pose)?.matrix(), clip_from_camera })
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};
    use openxr::{Fovf, Posef};

    use super::*;

    #[test]
    fn srgb_is_preferred_and_other_formats_are_linear() {
        assert_eq!(
            choose_format(&[glow::RGBA8, glow::SRGB8_ALPHA8]),
            Some((glow::SRGB8_ALPHA8, Encoding::Srgb))
        );
        assert_eq!(
            choose_format(&[glow::RGBA8, glow::RGBA16F]),
            Some((glow::RGBA16F, Encoding::Linear))
        );
        assert_eq!(choose_format(&[glow::DEPTH_COMPONENT16]), None);
    }

    #[test]
    fn a_lopsided_field_of_view_reaches_the_corners_of_the_picture() {
        let fov = Fovf { angle_left: -0.9, angle_right: 0.6, angle_up: 0.7, angle_down: -1.0 };
        let clip_from_camera =
            camera(&View { pose: Posef::IDENTITY, fov }).unwrap().clip_from_camera;
        let seen = |x: f32, y: f32| {
            clip_from_camera.project_point3(Vec3::new(x.tan(), y.tan(), -1.0)).truncate()
        };
        assert!(seen(-0.9, -1.0).abs_diff_eq(Vec2::NEG_ONE, 1e-5));
        assert!(seen(0.6, 0.7).abs_diff_eq(Vec2::ONE, 1e-5));
    }
}

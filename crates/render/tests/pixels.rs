//! What the renderer draws, checked pixel by pixel.
#![allow(clippy::unwrap_used, reason = "the helpers are test code")]

use std::sync::Arc;

use glam::camera::rh::proj::opengl::orthographic;
use glam::{Mat4, Vec2, Vec3};
use gripwright_model::{Alpha, Image, Material, Mesh, Model, Node, Posed, Primitive, Skin};
use gripwright_render::{Backdrop, Camera, Ground, Headless, Object, Scene, Sheet, UiQuad};
use image::{GrayImage, RgbaImage};

const RED: [f32; 4] = [0.8, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 0.8, 0.0, 1.0];
const CLEAR: Backdrop = Backdrop { top: [0; 4], bottom: [0; 4] };

/// A square of side 0.1 that faces +Z.
fn card(base_color: [f32; 4]) -> Model {
    let uvs = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(Vec2::from).to_vec();
    let primitive = Primitive {
        positions: uvs.iter().map(|uv| Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0) * 0.1).collect(),
        normals: vec![Vec3::Z; 4],
        uvs,
        triangles: vec![[0, 1, 2], [0, 2, 3]],
        material: Some(0),
        ..Primitive::default()
    };
    Model {
        nodes: vec![Node { mesh: Some(0), ..Node::default() }],
        meshes: vec![Mesh { primitives: vec![primitive], ..Mesh::default() }],
        materials: vec![Material { base_color, ..Material::default() }],
        ..Model::default()
    }
}

fn at(model: impl Into<Arc<Model>>, position: [f32; 3]) -> Object {
    Object::solid(Posed::at(model.into(), Mat4::from_translation(position.into())))
}

fn scene(objects: impl Into<Vec<Object>>) -> Scene {
    Scene { objects: objects.into(), backdrop: CLEAR, ..Scene::default() }
}

/// Sees from −0.1 to 0.1 each way, in 100 pixels.
fn camera(world_from_view: Mat4) -> Camera {
    let world_from_camera = world_from_view * Mat4::from_translation(Vec3::Z);
    Camera { world_from_camera, clip_from_camera: orthographic(-0.1, 0.1, -0.1, 0.1, 0.1, 2.0) }
}

fn draw_from(scene: &Scene, world_from_view: Mat4) -> RgbaImage {
    Headless::new().unwrap().renderer().draw_to_image(scene, &camera(world_from_view), [100, 100])
}

fn draw(scene: &Scene) -> RgbaImage {
    draw_from(scene, Mat4::IDENTITY)
}

#[track_caller]
fn assert_near(seen: image::Rgba<u8>, wanted: [u8; 4]) {
    assert!(
        seen.0.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2),
        "{seen:?} is not {wanted:?}"
    );
}

#[test]
#[ignore = "needs OpenGL"]
fn the_backdrop_runs_from_top_to_bottom() {
    let backdrop = Backdrop { top: [200, 100, 50, 255], bottom: [20, 40, 160, 255] };
    let picture = draw(&Scene { backdrop, ..Scene::default() });
    assert_near(picture[(50, 0)], backdrop.top);
    assert_near(picture[(50, 99)], backdrop.bottom);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_clear_backdrop_leaves_smooth_edges_and_straight_alpha() {
    let mut scene = scene([at(card(RED), [0.001, 0.0, 0.0])]);
    let corners =
        [[-0.1, 0.08], [0.1, 0.08], [0.1, 0.1], [-0.1, 0.1]].map(|[x, y]| Vec3::new(x, y, 0.0));
    scene.sheets.push(Sheet { corners, color: [40, 200, 120, 128] });
    let picture = draw(&scene);
    let [r, g, b, a] = picture[(50, 50)].0;
    assert_eq!((picture[(5, 50)].0, a), ([0; 4], 255));
    assert_near(picture[(25, 50)], [r, g, b, 128]);
    assert_near(picture[(50, 4)], [40, 200, 120, 128]);
}

#[test]
#[ignore = "needs OpenGL"]
fn reflected_turned_and_inside_out_surfaces_are_lit_alike() {
    let wanted = draw(&scene([at(card(RED), [0.0; 3])]))[(50, 50)].0;
    assert!(wanted[0] > 180 && wanted[1] < 70, "{wanted:?}");
    for scale in [[-1.0, 1.0, 1.0], [1.0, 1.0, -3.0], [-1.0, 1.0, -1.0]] {
        let object = Object::solid(Posed::at(card(RED).into(), Mat4::from_scale(scale.into())));
        assert_near(draw(&scene([object]))[(50, 50)], wanted);
    }
    let mut inside_out = card(RED);
    inside_out.meshes[0].primitives[0].normals.fill(Vec3::NEG_Z);
    assert_near(draw(&scene([at(inside_out, [0.0; 3])]))[(50, 50)], wanted);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_closed_shape_shows_its_near_side_under_any_winding_or_reflection() {
    let outwards = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
    for triangles in [outwards, outwards.map(|[a, b, c]| [a, c, b])] {
        for x in [0.05, -0.05] {
            let mut pyramid = card([1.0; 4]);
            let primitive = &mut pyramid.meshes[0].primitives[0];
            primitive.positions =
                vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y, Vec3::Z];
            primitive.triangles = triangles.into();
            primitive.colors = vec![RED, RED, RED, GREEN];
            let object = Object::solid(Posed::at(
                pyramid.into(),
                Mat4::from_scale(Vec3::new(x, 0.05, 0.05)),
            ));
            let tip = draw(&scene([object]))[(50, 50)];
            assert!(tip[1] > 150 && tip[0] < 110, "{tip:?}");
        }
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_texture_is_upright_and_its_alpha_masks_or_blends() {
    let quarters = [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [255, 255, 255, 64]]];
    let pixel = |x: u32, y: u32| image::Rgba(quarters[y as usize / 32][x as usize / 32]);
    let image = Arc::new(Image::from_pixels(&image::RgbaImage::from_fn(64, 64, pixel)).unwrap());
    for (alpha, faint) in [(Alpha::Opaque, 255), (Alpha::Mask(0.5), 0), (Alpha::Blend, 64)] {
        let mut model = Model { images: vec![image.clone()], ..card([1.0; 4]) };
        model.materials[0].base_color_texture = Some(0);
        model.materials[0].alpha = alpha;
        let picture = draw(&scene([at(model, [0.0; 3])]));
        for (channel, place) in [(37, 37), (62, 37), (37, 62)].into_iter().enumerate() {
            let pixel = picture[place];
            assert!(
                pixel[channel] > 150 && pixel[(channel + 1) % 3] < 100 && pixel[3] == 255,
                "{alpha:?} {pixel:?}"
            );
        }
        assert!(picture[(62, 62)][3].abs_diff(faint) <= 1, "{alpha:?}");
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_metal_shows_its_vertex_colour() {
    let mut model = card([1.0; 4]);
    model.materials[0].metallic = 1.0;
    model.materials[0].roughness = 0.0;
    model.meshes[0].primitives[0].colors = vec![GREEN; 4];
    let pixel = draw(&scene([at(model, [0.0; 3])]))[(50, 50)];
    assert!(pixel[1] > 120 && pixel[0] < 30, "{pixel:?}");
}

#[test]
#[ignore = "needs OpenGL"]
fn one_skinned_model_shows_in_two_places_and_follows_its_bones() {
    let mut model = card(RED);
    model.nodes = vec![Node { mesh: Some(0), skin: Some(0), ..Node::default() }, Node::default()];
    model.skins =
        vec![Skin { bones: vec![1], bone_from_mesh: vec![Mat4::from_scale(Vec3::splat(0.3))] }];
    let primitive = &mut model.meshes[0].primitives[0];
    primitive.joints = vec![[0; 4]; 4];
    primitive.weights = vec![[1.0, 0.0, 0.0, 0.0]; 4];
    let model = Arc::new(model);
    let mut scene = scene([at(model.clone(), [-0.06, 0.0, 0.0]), at(model, [0.06, 0.0, 0.0])]);
    let mut headless = Headless::new().unwrap();
    let mut coverage = |scene: &Scene| {
        let picture = headless.renderer().draw_to_image(scene, &camera(Mat4::IDENTITY), [100, 100]);
        [20, 50, 80].map(|x| picture[(x, 50)][3])
    };
    assert_eq!(coverage(&scene), [255, 0, 255]);
    scene.objects[1].posed.world_from_node[1] = Mat4::IDENTITY;
    assert_eq!(coverage(&scene), [255, 255, 0]);
}

#[test]
#[ignore = "needs OpenGL"]
fn a_skin_of_few_or_many_bones_looks_as_its_deformed_mesh_does() {
    for (count, reflection) in [(4_u16, 1.0), (64, -1.0), (65, 1.0)] {
        let mut model = card(RED);
        model.nodes.resize(count.into(), Node::default());
        model.nodes[0].skin = Some(0);
        let bone_from_mesh = vec![Mat4::IDENTITY; count.into()];
        model.skins.push(Skin { bones: (0..count.into()).collect(), bone_from_mesh });
        // Vertices that no triangle has bring in the other bones first.
        let own = &mut model.meshes[0].primitives[0];
        own.positions.splice(..0, vec![Vec3::ZERO; count.into()]);
        own.normals = vec![Vec3::new(0.6, 0.0, 0.8); own.positions.len()];
        for index in own.triangles.as_flattened_mut().iter_mut() {
            *index += u32::from(count);
        }
        own.joints = (0..count).chain(count - 4..count).map(|bone| [bone, 0, 0, 0]).collect();
        own.weights = vec![[0.7, 0.3, 0.0, 0.0]; own.joints.len()];
        own.uvs = Vec::new();
        let turned = |bone: u16| {
            Mat4::from_rotation_z(0.2 * f32::from(bone % 4))
                * Mat4::from_rotation_y(0.7)
                * Mat4::from_scale(Vec3::new(reflection, 1.3, 0.6))
        };
        let posed =
            Posed { model: model.into(), world_from_node: (0..count).map(turned).collect() };

        let mut rigid = Model::clone(&posed.model);
        let own = &mut rigid.meshes[0].primitives[0];
        let deformed = posed.deform(0, own);
        own.positions = deformed.positions;
        own.normals = deformed.normals;
        (own.joints, own.weights) = Default::default();
        let [seen, wanted] =
            [Object::solid(posed), at(rigid, [0.0; 3])].map(|object| draw(&scene([object])));
        assert_near(seen[(50, 50)], wanted[(50, 50)].0);
        let pairs = seen.pixels().zip(wanted.pixels());
        assert!(wanted[(50, 50)][3] == 255 && pairs.filter(|(a, b)| a[3] != b[3]).count() < 4);
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_ghost_shows_one_surface_and_hides_nothing_inside_it() {
    let mut shell = card(RED);
    shell.nodes.push(shell.nodes[0].clone());
    shell.nodes[0].parent_from_node.translation.z = -0.1;
    let shell = Object { opacity: 0.4, ..at(shell, [0.0; 3]) };
    assert!(draw(&scene([shell.clone()]))[(50, 50)][3].abs_diff(102) <= 1);
    for opacity in [1.0, 0.6] {
        let inside = Object { opacity, ..at(card(GREEN), [0.0, 0.0, -0.02]) };
        let pixel = draw(&scene([shell.clone(), inside]))[(50, 50)];
        assert!(pixel[0] > 70 && pixel[1] > 100, "{pixel:?}");
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_solid_object_casts_a_soft_shadow_and_a_ghost_casts_none() {
    let brightness = |opacity| {
        let caster = Object { opacity, ..at(card(GREEN), [-0.11, 0.06, 0.06]) };
        let picture = draw(&scene([at(card(RED), [0.0; 3]), caster]));
        (28..72).map(|x| picture[(x, 50)][0]).collect::<Vec<_>>()
    };
    let shadowed = brightness(1.0);
    let lit = brightness(0.99);
    assert!(lit.iter().all(|red| red.abs_diff(lit[0]) <= 1), "{lit:?}");
    assert!(shadowed[0] + 40 < lit[0] && shadowed[43] == lit[43], "{shadowed:?}");
    assert!(shadowed.iter().any(|&red| shadowed[0] + 5 < red && red + 5 < lit[0]), "{shadowed:?}");
}

#[test]
#[ignore = "needs OpenGL"]
fn the_ground_catches_shade_and_is_not_seen_from_below() {
    let level = Mat4::from_rotation_x(-90_f32.to_radians());
    let small = Mat4::from_translation(Vec3::new(0.04, 0.002, 0.04))
        * level
        * Mat4::from_scale(Vec3::splat(0.4));
    let ground = Some(Ground { center: Vec3::ZERO, cell: 0.05, radius: 0.3 });
    let scene = Scene { ground, ..scene([Object::solid(Posed::at(card(RED).into(), small))]) };
    let above = draw_from(&scene, level);
    assert!(above[(50, 12)][3] > 15, "a line");
    assert_eq!(above[(12, 12)][3], 0, "an empty square");
    assert!(above[(80, 68)][3] > 30 && above[(80, 68)][0] == 0, "shade beside the card");
    assert_eq!(draw_from(&scene, level.inverse())[(50, 88)][3], 0);
}

#[test]
#[ignore = "needs OpenGL"]
fn the_viewport_texture_keeps_its_name_at_any_size() {
    let mut headless = Headless::new().unwrap();
    let scene = Scene::default();
    let camera = camera(Mat4::IDENTITY);
    let renderer = headless.renderer();
    let name = renderer.draw_to_texture(&scene, &camera, [64, 48]);
    assert_eq!(renderer.draw_to_image(&scene, &camera, [0, 3]).dimensions(), (1, 3));
    for size in [[0, 0], [300, 200], [1_000_000, 1]] {
        assert_eq!(renderer.draw_to_texture(&scene, &camera, size), name);
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_sign_is_unlit_rounded_masked_upright_and_hidden_by_what_is_nearer() {
    let [plate, ink] = [[40, 90, 200, 255], [250, 240, 20, 255]];
    let world_from_quad = Mat4::IDENTITY;
    let size = Vec2::splat(0.18);
    let sign = UiQuad { world_from_quad, size, rounding: 0.04, color: plate, mask: None };
    let top_left = GrayImage::from_fn(9, 9, |x, y| [if x < 4 && y < 4 { 255 } else { 0 }].into());
    let text = UiQuad { color: ink, mask: Some(Arc::new(top_left)), ..sign.clone() };
    let picture =
        draw(&Scene { ui_quads: vec![sign, text], ..scene([at(card(RED), [0.06, -0.06, 0.1])]) });
    assert_near(picture[(25, 25)], ink);
    assert_near(picture[(75, 25)], plate);
    assert_near(picture[(25, 75)], plate);
    assert_near(picture[(93, 6)], [0; 4]);
    assert!(picture[(75, 75)][0] > 2 * picture[(75, 75)][2]);
}

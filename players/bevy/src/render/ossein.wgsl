#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb, srgb_to_linear}
#import bevy_sprite::mesh2d_view_bindings::view
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) dark: vec4<f32>,
}

@vertex
fn vertex(
    @location(0) position: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) color: vec4<f32>,
    @location(3) dark: vec4<f32>,
) -> Fragment {
    return Fragment(view.clip_from_world * vec4(position, 1.0), uv, color, dark);
}

// What the editors' blend makes of a colour over a grey, as light.
fn over(color: vec4<f32>, grey: f32) -> vec3<f32> {
#ifdef ADDITIVE
    return srgb_to_linear(color.rgb + grey);
#else ifdef MULTIPLY
    return srgb_to_linear((color.rgb + 1.0 - color.a) * grey);
#else ifdef SCREEN
    return srgb_to_linear(color.rgb + (1.0 - color.rgb) * grey);
#else
    return srgb_to_linear(color.rgb + (1.0 - color.a) * grey);
#endif
}

// A blend in linear light is a straight line in the background's light, and the editors' is a curve. This chooses the
// line that meets the curve at typical backgrounds. Opaque and clear colours stay exact.
fn for_linear_blending(color: vec4<f32>) -> vec4<f32> {
    let grey = vec3(0.15, 0.35, 0.7);
    let light = srgb_to_linear(grey);
#ifdef ADDITIVE
    return vec4(over(color, grey.y) - light.y, color.a);
#else ifdef MULTIPLY
    let factor = over(color, grey.z) / light.z;
    let least = min(1.0 - color.a, min(factor.r, min(factor.g, factor.b)));
    return vec4(factor - least, 1.0 - least);
#else ifdef SCREEN
    return vec4((over(color, grey.y) - light.y) / (1.0 - light.y), color.a);
#else
    let on_dark = over(color, grey.x);
    let slope = dot(over(color, grey.z) - on_dark, vec3(1.0 / 3.0)) / (light.z - light.x);
    return vec4(max(on_dark - slope * light.x, vec3(0.0)), 1.0 - slope);
#endif
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    // Premultiplied and in gamma space, as in the editors.
    let texel = textureSample(image, image_sampler, in.uv);
    var color = saturate(vec4(in.color.rgb * texel.rgb + in.dark.rgb * (texel.a - texel.rgb), texel.a) * in.color.a);
    // Light that is added has more colour than alpha.
    let weight = max(max(color.a, 1e-6), max(color.r, max(color.g, color.b)));

#ifdef TONEMAP_IN_SHADER
    let mapped = tone_mapping(vec4(srgb_to_linear(color.rgb / weight), 1.0), view.color_grading);
    color = vec4(linear_to_srgb(mapped.rgb) * weight, color.a);
#endif

#ifdef SRGB_OUTPUT
    return color;
#else ifdef OKLAB_OUTPUT
    return vec4(linear_rgb_to_oklab(srgb_to_linear(color.rgb / weight)) * weight, color.a);
#else
    return for_linear_blending(color);
#endif
}

// From pixels to clip space: a scale and an offset.
@group(0) @binding(0) var<uniform> projection: vec4<f32>;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // All three corners have the same colours.
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    @location(2) @interpolate(flat, either) dark: vec4<f32>,
}

@vertex
fn vertex(
    @location(0) position: vec2<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) color: vec4<f32>,
    @location(3) dark: vec4<f32>,
) -> Fragment {
    return Fragment(vec4(position * projection.xy + projection.zw, 0.0, 1.0), uv, color, dark);
}

fn tinted(in: Fragment) -> vec4<f32> {
    let texel = textureSample(image, image_sampler, in.uv);
    return vec4(in.color.rgb * texel.rgb + in.dark.rgb * (texel.a - texel.rgb), texel.a) * in.color.a;
}

@fragment
fn gamma(in: Fragment) -> @location(0) vec4<f32> {
    return tinted(in);
}

// For a target that encodes what it is given as sRGB.
@fragment
fn linear_light(in: Fragment) -> @location(0) vec4<f32> {
    let color = saturate(tinted(in));
    // Light that is added has more colour than alpha.
    let weight = max(max(color.a, 1e-6), max(color.r, max(color.g, color.b)));
    let straight = color.rgb / weight;
    let decoded = select(pow((straight + 0.055) / 1.055, vec3(2.4)), straight / 12.92, straight <= vec3(0.04045));
    return vec4(decoded * weight, color.a);
}

float4 shade(float2 uv, float3 normal, float3 world)
{
    float3 n = normalize(normal);
    float3 view = normalize(float3(0.0, 0.0, -1.5) - world);
    float3 light = float3(0.32, 0.77, -0.56);
    if (sin(world.x * 20.0) * cos(world.y * 20.0) > 0.8)
        discard;
    float diffuse = floor(saturate(dot(n, light)) * 3.0 + 0.5) / 3.0;
    float highlight = step(0.5, pow(saturate(dot(n, normalize(view + light))), 40.0));
    float rim = pow(1.0 - saturate(dot(n, view)), 2.5);
    return float4(tex2D(_MainTex, uv).rgb * (0.25 + 0.75 * diffuse) + highlight + 0.4 * rim, 1.0);
}

float4 shade(float2 uv, float3 normal, float3 world)
{
    return float4(frac(uv + world.z * 3.0), uv.x * uv.y, 0.25 * saturate(1.2 - length(uv - 0.5)));
}

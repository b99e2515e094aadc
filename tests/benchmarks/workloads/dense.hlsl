float4 shade(float2 uv, float3 normal, float3 world)
{
    return float4(normalize(normal) * 0.5 + 0.5, 1.0);
}

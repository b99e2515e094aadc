float4 shade(float2 uv, float3 normal, float3 world)
{
    return float4(uv, 0.5, 1.0);
}

float4 shade(float2 uv, float3 normal, float3 world)
{
    float4 total = float4(0.0, 0.0, 0.0, 0.0);
    float weights = 0.0;
    for (int i = -3; i <= 3; i++)
    {
        float weight = exp(-0.2 * float(i * i));
        total += tex2D(_MainTex, uv + float2(0.004, 0.002) * float(i)) * weight;
        weights += weight;
    }
    return total / weights;
}

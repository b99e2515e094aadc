float4 shade(float2 uv, float3 normal, float3 world)
{
    float2 c = uv * 2.6 - float2(2.0, 1.3);
    float2 z = c;
    float count = 0.0;
    for (int i = 0; i < 64; i++)
    {
        if (dot(z, z) > 4.0)
            break;
        z = float2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        count += 1.0;
    }
    return float4(count / 64.0, sqrt(count / 64.0), 0.3, 1.0);
}

float2 hash(float2 cell)
{
    return frac(float2(dot(cell, float2(0.371, 0.613)), dot(cell, float2(0.757, 0.293))) * (cell.yx * 0.37 + 1.7));
}

float4 shade(float2 uv, float3 normal, float3 world)
{
    float2 p = uv * 12.0;
    float nearest = 8.0;
    float2 tint = float2(0.0, 0.0);
    for (int y = -1; y <= 1; y++)
    {
        for (int x = -1; x <= 1; x++)
        {
            float2 cell = floor(p) + float2(float(x), float(y));
            float2 site = hash(cell);
            float separation = length(cell + site - p);
            if (separation < nearest)
            {
                nearest = separation;
                tint = site;
            }
        }
    }
    return float4(tint * smoothstep(0.0, 0.9, 1.0 - nearest), nearest, 1.0);
}

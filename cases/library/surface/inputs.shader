// Shows one field of the input. With BUMPED it writes the normal, which changes what some of them mean.
Shader "Library/Inputs"
{
    Properties
    {
        _BumpMap ("Normals", 2D) = "bump" {}
        _Field ("Field", Int) = 0
    }
    SubShader
    {
        Cull Off
        CGPROGRAM
        #pragma surface surf Lambert
        #pragma target 3.0
        #pragma multi_compile _ BUMPED

        sampler2D _BumpMap;
        int _Field;

        struct Input
        {
            float2 uv_BumpMap;
            float3 worldPos, worldNormal, worldRefl, viewDir;
            float4 screenPos;
            float4 tint : COLOR;
            float facing : VFACE;
            INTERNAL_DATA
        };

        void surf(Input IN, inout SurfaceOutput o)
        {
        #ifdef BUMPED
            o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_BumpMap));
        #endif
            float3 fields[8] = {
                float3(IN.uv_BumpMap, 0),
                0.5 + 0.25 * IN.worldPos,
                0.5 + 0.5 * WorldNormalVector(IN, o.Normal),
                0.5 + 0.5 * normalize(WorldReflectionVector(IN, o.Normal)),
                0.5 + 0.5 * IN.viewDir,
                float3(IN.screenPos.xy / IN.screenPos.w, 0),
                0.8 * IN.tint.rgb,
                IN.facing > 0 ? float3(0, 1, 0) : float3(1, 0, 0),
            };
            o.Emission = fields[_Field];
            clip(_Field == 7 ? frac(8 * IN.uv_BumpMap.x) - 0.5 : 1);
        }
        ENDCG
    }
}

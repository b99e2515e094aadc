// Resolves a directional light's shadow map into a screen-space mask of shadow attenuation.
Shader "Hidden/shaderproof/ScreenSpaceShadows"
{
    SubShader
    {
        Pass
        {
            Cull Off ZTest Always ZWrite Off

            HLSLPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile _ SHADOWS_SOFT
            #pragma multi_compile _ SHADOWS_SPLIT_SPHERES

            Texture2D _CameraDepthTexture;
            Texture2D _ShadowMapTexture;
            SamplerState sampler_point_clamp;
            float4 _ShadowMapTexture_TexelSize;
            float4 _LightShadowData;
            float4x4 unity_CameraInvProjection;
            float4x4 unity_CameraToWorld;
            float4x4 unity_MatrixVP;
            float4x4 unity_WorldToShadow[4];
            float4 unity_ShadowSplitSpheres[4];
            float4 unity_ShadowSplitSqRadii;

            #ifdef SHADER_API_D3D11
            #define TO_FORWARD_DEPTH(depth) (1 - (depth))
            #else
            #define TO_FORWARD_DEPTH(depth) (depth)
            #endif

            #ifdef SHADOWS_SOFT
            static const int TAPS = 8;

            // Returns the integral up to `offset` of a normalized tent filter that is seven texels wide.
            float integrateFilter(float offset)
            {
                float t = clamp(offset / 3.5, -1, 1);
                return 0.5 + t * (1 - 0.5 * abs(t));
            }
            #else
            static const int TAPS = 2;

            // Returns the integral up to `offset` of a one-texel box filter, which results in bilinear filtering.
            float integrateFilter(float offset)
            {
                return saturate(offset + 0.5);
            }
            #endif

            float computeTexelWeight(float texel, float position)
            {
                return integrateFilter(texel + 1 - position) - integrateFilter(texel - position);
            }

            float filterShadow(float3 shadowCoord)
            {
                float2 position = shadowCoord.xy * _ShadowMapTexture_TexelSize.zw;
                float2 firstTexel = floor(position + 0.5) - TAPS / 2;
                float columnWeights[TAPS];
                [unroll] for (int index = 0; index < TAPS; index++)
                    columnWeights[index] = computeTexelWeight(firstTexel.x + index, position.x);
                float total = 0;
                [loop] for (int row = 0; row < TAPS; row++)
                {
                    float rowWeight = computeTexelWeight(firstTexel.y + row, position.y);
                    [unroll] for (int column = 0; column < TAPS; column++)
                    {
                        float2 uv = (firstTexel + float2(column, row) + 0.5) * _ShadowMapTexture_TexelSize.xy;
                        float casterDepth = _ShadowMapTexture.SampleLevel(sampler_point_clamp, uv, 0).r;
                        total += columnWeights[column] * rowWeight
                            * (TO_FORWARD_DEPTH(shadowCoord.z) <= TO_FORWARD_DEPTH(casterDepth));
                    }
                }
                return total;
            }

            float4 vert(float4 vertex : POSITION, out float2 uv : TEXCOORD0) : SV_Position
            {
                uv = vertex.xy;
                return mul(unity_MatrixVP, vertex);
            }

            float4 frag(float2 uv : TEXCOORD0) : SV_Target
            {
                float depth = TO_FORWARD_DEPTH(_CameraDepthTexture.SampleLevel(sampler_point_clamp, uv, 0).r);
                float4 view = mul(unity_CameraInvProjection, float4(float3(uv, depth) * 2 - 1, 1));
                float4 world = mul(unity_CameraToWorld, float4(view.xyz / view.w * float3(1, 1, -1), 1));
                int cascade = 0;
            #ifdef SHADOWS_SPLIT_SPHERES
                cascade = 4;
                [unroll] for (int index = 3; index >= 0; index--)
                {
                    float3 offset = world.xyz - unity_ShadowSplitSpheres[index].xyz;
                    cascade = dot(offset, offset) < unity_ShadowSplitSqRadii[index] ? index : cascade;
                }
                if (cascade == 4)
                    return 1;
            #endif
                float3 shadowCoord = mul(unity_WorldToShadow[cascade], world).xyz;
                if (any(abs(shadowCoord - 0.5) > 0.5))
                    return 1;
                return lerp(_LightShadowData.r, 1, filterShadow(shadowCoord));
            }
            ENDHLSL
        }
    }
}

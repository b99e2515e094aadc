// Clear where it is shallow, with foam where it meets an object.
Shader "Pipeline/Water"
{
    SubShader
    {
        Tags { "Queue" = "Transparent" }
        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            UNITY_DECLARE_DEPTH_TEXTURE(_CameraDepthTexture);
            struct Varyings { float4 position : SV_POSITION; float4 screen : TEXCOORD0; };

            Varyings vert(appdata_base v)
            {
                Varyings output;
                output.position = UnityObjectToClipPos(v.vertex);
                output.screen = ComputeScreenPos(output.position);
                return output;
            }

            fixed4 frag(Varyings input) : SV_Target
            {
                float depth = LinearEyeDepth(SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, input.screen)) - input.screen.w;
                return lerp(fixed4(0.1, 0.4, 0.8, saturate(depth * 0.6)), 1, saturate(1 - depth * 5));
            }
            ENDCG
        }
    }
}

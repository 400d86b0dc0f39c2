package encoder

import (
	"encoding/json"
	"fmt"
	"os"
)

// config is what the model's config.json says of its shape.
type config struct {
	Type       string  `json:"model_type"`
	Width      int     `json:"hidden_size"`
	Depth      int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	MLPRatio   int     `json:"mlp_ratio"`
	ImageSize  int     `json:"image_size"`
	PatchSize  int     `json:"patch_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Activation string  `json:"hidden_act"`
	SwiGLU     bool    `json:"use_swiglu_ffn"`
}

func (c config) hidden() int   { return c.MLPRatio * c.Width }
func (c config) headSize() int { return c.Width / c.Heads }

func readConfig(path string) (config, error) {
	var c config
	text, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return c, fmt.Errorf("%s: %w", configFile, err)
	}
	if c.Type != "dinov2" || c.SwiGLU || c.Activation != "gelu" || c.PatchSize != PatchSize {
		return c, fmt.Errorf("%s describes a kind of model that is not supported: use DINOv2 small, base or large, without registers", configFile)
	}
	if min(c.Width, c.Depth, c.Heads, c.MLPRatio, c.ImageSize/PatchSize) < 1 || c.Width%c.Heads != 0 {
		return c, fmt.Errorf("%s has missing or impossible sizes", configFile)
	}
	return c, nil
}

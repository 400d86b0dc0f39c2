package encoder

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// ID returns what [Model.ID] would for the model that [Locate] finds, without fetching or loading it.
func ID(nameOrDir string) (string, error) {
	if _, err := os.Stat(nameOrDir); err != nil && (nameOrDir == "" || nameOrDir == DefaultModel) {
		return idOf(defaultRelease.files[1].sha256), nil
	}
	weights, err := os.Open(filepath.Join(nameOrDir, weightsFile))
	if err != nil {
		return "", fmt.Errorf("cannot read the model (%w): give --model a folder that holds %s and %s, or leave it out to use %s, or bring your own features with --features F.npy",
			err, configFile, weightsFile, DefaultModel)
	}
	defer weights.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, weights); err != nil {
		return "", err
	}
	return idOf(fmt.Sprintf("%x", hash.Sum(nil))), nil
}

func idOf(weightsSHA256 string) string { return "dinov2-" + weightsSHA256[:16] }

package e2e

import (
	"slices"
	"strings"
	"testing"

	"labeler/internal/catalog"
)

func TestASeedFixesWhichImagesAreKeptForAudits(t *testing.T) {
	reservedWith := func(seed string) (fileNames []string) {
		t.Setenv(catalog.SeedVariable, seed)
		for _, item := range serve(t, 150, speciesFlag).gallery("") {
			if item.Reserved {
				fileNames = append(fileNames, item.Image.FileName)
			}
		}
		slices.Sort(fileNames)
		return fileNames
	}
	if first, second := reservedWith(auditSeed), reservedWith(auditSeed); len(first) != 33 || !slices.Equal(first, second) {
		t.Errorf("one seed kept %v, and then %v", first, second)
	}
	if first := reservedWith(""); slices.Equal(first, reservedWith("")) {
		t.Errorf("without a seed, two projects kept %v", first)
	}
	t.Setenv(catalog.SeedVariable, "seven")
	if _, err := newProject(t, 1).Try("embed", "photos", "--features=features.npy"); err == nil || !strings.Contains(err.Error(), "whole number") {
		t.Errorf("a seed in words gave %v", err)
	}
}

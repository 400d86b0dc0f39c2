package encoder

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"labeler/internal/encoder/hub"
)

// The models that are downloaded by name. Others are given as folders.
const (
	DefaultModel = "facebook/dinov2-small"
	BaseModel    = "facebook/dinov2-base"
	WordsModel   = "google/siglip-base-patch16-224"
)

// family is a kind of model, with its published releases. The first is the default.
type family struct {
	name, flag string
	// otherwise is how to get by without any such model.
	otherwise string
	releases  []hub.Release
}

var dinov2 = family{"dinov2", "--model", "bring your own features, with --features F.npy", []hub.Release{
	{Name: DefaultModel, Commit: "ed25f3a31f01632728cabb09d1542f84ab7b0056", Files: []hub.File{
		{Name: configFile, Size: 547, SHA256: "1809f83e3bdb1609a501a610ad4a742f4fd8ae44d72ca4aa0df52d1f2ac8628d"},
		{Name: weightsFile, Size: 88249960, SHA256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
	}},
	{Name: BaseModel, Commit: "f9e44c814b77203eaa57a6bdbbd535f21ede1415", Files: []hub.File{
		{Name: configFile, Size: 548, SHA256: "f7ff4cfa73d2f70647dbf6950541ad25d73082d54c2e7e9bded160c7656b2a70"},
		{Name: weightsFile, Size: 346345912, SHA256: "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841"},
	}},
}}

var siglip = family{"siglip", "--words-model", "do without words, with --no-words", []hub.Release{
	{Name: WordsModel, Commit: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", Files: []hub.File{
		{Name: configFile, Size: 432, SHA256: "cd85b3d28829722820bcb89a2cfbb4160e55fd359249a3044da724166a8d9688"},
		{Name: tokenizerFile, Size: 2399357, SHA256: "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920"},
		{Name: weightsFile, Size: 812672320, SHA256: "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"},
	}},
}}

// Locate returns the folder that holds a DINOv2. For "" or a model's name that is in the Hugging
// Face cache, and what it lacks is downloaded, with a bar on log unless that is nil.
func Locate(ctx context.Context, nameOrDir string, log io.Writer) (string, error) {
	return dinov2.locate(ctx, nameOrDir, hub.Bar(log))
}

// LocateSigLIP is [Locate] for the model that reads words.
func LocateSigLIP(ctx context.Context, nameOrDir string, progress hub.Progress) (string, error) {
	return siglip.locate(ctx, nameOrDir, progress)
}

// ID returns what [Model.ID] would for the model that [Locate] finds, without fetching or loading it.
func ID(nameOrDir string) (string, error) { return dinov2.id(nameOrDir) }

// SigLIPID is [ID] for the model that [LocateSigLIP] finds.
func SigLIPID(nameOrDir string) (string, error) { return siglip.id(nameOrDir) }

// SigLIPDownload returns the number of bytes that [LocateSigLIP] has yet to fetch.
func SigLIPDownload(nameOrDir string) int64 {
	release, _ := siglip.release(nameOrDir)
	return release.Missing()
}

// release finds a published model by name. A folder of that name comes first.
func (f family) release(name string) (hub.Release, bool) {
	i := slices.IndexFunc(f.releases, func(r hub.Release) bool { return r.Name == cmp.Or(name, f.releases[0].Name) })
	if i < 0 || isDir(name) {
		return hub.Release{}, false
	}
	return f.releases[i], true
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (f family) locate(ctx context.Context, nameOrDir string, progress hub.Progress) (string, error) {
	if isDir(nameOrDir) {
		return nameOrDir, nil
	}
	release, ok := f.release(nameOrDir)
	if !ok {
		return "", fmt.Errorf("the model %q is not a folder: %s", nameOrDir, f.choices())
	}
	dir, err := release.Fetch(ctx, progress)
	if err != nil {
		return "", fmt.Errorf(`cannot get the model %[1]s: %[2]w
You can:
  - try again with a connection, setting HTTPS_PROXY or HF_ENDPOINT (a mirror) if you need one;
  - set HF_HOME to a Hugging Face cache that holds the model, or that can be written to;
  - copy %[3]s from https://huggingface.co/%[1]s into a folder, and pass %[4]s FOLDER;
  - %[5]s`, release.Name, err, f.fileNames(), f.flag, f.otherwise)
	}
	return dir, nil
}

func (f family) id(nameOrDir string) (string, error) {
	const digits = 16
	if release, ok := f.release(nameOrDir); ok {
		weights := slices.IndexFunc(release.Files, func(file hub.File) bool { return file.Name == weightsFile })
		return f.name + "-" + release.Files[weights].SHA256[:digits], nil
	}
	sum, err := hub.Checksum(filepath.Join(nameOrDir, weightsFile))
	if err != nil {
		return "", fmt.Errorf("cannot read the model (%w): %s, or %s", err, f.choices(), f.otherwise)
	}
	return f.name + "-" + sum[:digits], nil
}

func (f family) choices() string {
	var names []string
	for _, release := range f.releases {
		names = append(names, release.Name)
	}
	return fmt.Sprintf("give %s a folder that holds %s, or the name %s", f.flag, f.fileNames(), strings.Join(names, " or "))
}

func (f family) fileNames() string {
	var names []string
	for _, file := range f.releases[0].Files {
		names = append(names, file.Name)
	}
	return strings.Join(names, " and ")
}

package labelfile

import (
	"archive/zip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"labeler/internal/imagefile"
)

// dataset is a folder or a zip archive that holds labels in several files, or in the names of its folders.
type dataset struct {
	fs.FS
	// images lists its image files, in order.
	images []string
	// exported says that its top folders are classes, whatever their names.
	exported bool
}

// standsForItsFolder reports whether a file describes the data set that lies around it.
func standsForItsFolder(file string) bool {
	switch name := filepath.Base(file); name {
	case camtrapObservations:
		_, err := os.Stat(filepath.Join(filepath.Dir(file), camtrapMedia))
		return err == nil
	case camtrapDescriptor:
		return true
	}
	config, _ := findYOLOConfig(dataset{FS: os.DirFS(filepath.Dir(file))})
	return config == filepath.Base(file)
}

func readDirectory(b *builder, dir string) error {
	set := dataset{FS: os.DirFS(dir)}
	var unlisted error
	err := imagefile.Folder(dir).Walk(context.Background(), func(entry imagefile.Entry) {
		if unlisted = errors.Join(unlisted, entry.Err); namesImage(entry.Path) {
			set.images = append(set.images, entry.Path)
		}
	})
	if err := errors.Join(err, unlisted); err != nil {
		return err
	}
	return readDataset(b, set)
}

// readArchive reads a zip, whose content may lie within one outer folder.
func readArchive(b *builder, archive *zip.Reader) error {
	set := dataset{exported: archive.Comment == archiveComment}
	var files []string
	for _, member := range archive.File {
		name := cleanPath(member.Name)
		if !member.FileInfo().IsDir() && !strings.HasPrefix(path.Base(name), ".") && !strings.HasPrefix(name, "__MACOSX/") {
			files = append(files, name)
		}
	}
	if len(files) == 0 {
		return invalid("the zip archive is empty")
	}
	outer, _, _ := strings.Cut(files[0], "/")
	if set.exported || outer == yoloLabels || slices.ContainsFunc(files, func(name string) bool {
		return !strings.HasPrefix(name, outer+"/") && (namesImage(name) || !strings.Contains(strings.ToLower(name), "readme"))
	}) || !slices.ContainsFunc(files, func(name string) bool { return strings.Count(name, "/") > 1 || !namesImage(name) }) {
		outer = "."
	}
	for _, name := range files {
		if namesImage(name) && !imagefile.Clutter(name) {
			set.images = append(set.images, strings.TrimPrefix(name, outer+"/"))
		}
	}
	var err error
	if set.FS, err = fs.Sub(archive, outer); err != nil {
		return invalid("the archive has a path that leads outside it")
	}
	return readDataset(b, set)
}

func readDataset(b *builder, set dataset) error {
	switch {
	case set.has(camtrapObservations) && set.has(camtrapMedia), set.has(camtrapDescriptor):
		return readCamtrap(b, set)
	case set.has("annotations.xml"):
		text, err := set.text("annotations.xml")
		if err != nil {
			return err
		}
		return readXML(b, text)
	case len(set.dlcTables()) > 0:
		return readLabeledData(b, set)
	case isYOLO(set):
		return readYOLO(b, set)
	}
	return readFolders(b, set)
}

func (s dataset) has(name string) bool {
	_, err := fs.Stat(s, name)
	return err == nil
}

func (s dataset) text(name string) ([]byte, error) {
	if info, err := fs.Stat(s, name); err == nil && info.Size() > MaxFileBytes {
		return nil, errFileTooLarge
	}
	data, err := fs.ReadFile(s, name)
	if err == nil {
		data, err = decodeText(data)
	}
	if err != nil {
		return nil, invalid("%s: %v", name, err)
	}
	return data, nil
}

func (s dataset) table(name string) (*table, error) {
	text, err := s.text(name)
	if err != nil {
		return nil, err
	}
	t, err := parseDelimited(text)
	if err != nil {
		return nil, invalid("%s: %v", name, err)
	}
	return t, nil
}

// labelFiles lists the files near the top that may hold labels.
func (s dataset) labelFiles() (names []string) {
	for _, pattern := range []string{"*", "*/*", "labeled-data/*/*"} {
		found, _ := fs.Glob(s, pattern) // the patterns are sound
		for _, name := range found {
			if slices.Contains([]string{".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".xml"}, strings.ToLower(path.Ext(name))) {
				names = append(names, name)
			}
		}
	}
	return names
}

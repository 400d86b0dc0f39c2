package labelfile

import (
	"archive/zip"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"labeler/internal/imagefile"
	"labeler/internal/phrase"
	"labeler/internal/question"
)

const defaultClassesName = "label"

var splitFolders = []string{"train", "training", "val", "valid", "validation", splitTest}

func readDirectory(b *builder, dir string) error {
	var paths []string
	var unlisted error
	err := imagefile.Folder(dir).Walk(context.Background(), func(entry imagefile.Entry) {
		if unlisted = errors.Join(unlisted, entry.Err); namesImage(entry.Path) {
			paths = append(paths, entry.Path)
		}
	})
	if err := errors.Join(err, unlisted); err != nil {
		return err
	}
	byModel, err := sortedByModel(os.DirFS(dir))
	if err != nil {
		return err
	}
	return readFolders(b, paths, byModel)
}

// readArchive reads only the names in a zip of class folders, which may lie within one outer folder.
func readArchive(b *builder, archive *zip.Reader) error {
	var paths []string
	for _, member := range archive.File {
		if name := cleanPath(member.Name); namesImage(name) && !imagefile.Clutter(name) {
			paths = append(paths, name)
		}
	}
	if len(paths) == 0 {
		return invalid("the archive holds no class folders; unpack it, and import the label file inside")
	}
	outer, _, _ := strings.Cut(paths[0], "/")
	if archive.Comment == archiveComment || slices.ContainsFunc(paths, func(p string) bool { return !strings.HasPrefix(p, outer+"/") || strings.Count(p, "/") < 2 }) {
		outer = "."
	}
	for i, p := range paths {
		paths[i] = strings.TrimPrefix(p, outer+"/")
	}
	root, err := fs.Sub(archive, outer)
	if err != nil {
		return invalid("the archive has a path that leads outside it")
	}
	byModel, err := sortedByModel(root)
	if err != nil {
		return err
	}
	return readFolders(b, paths, byModel)
}

// sortedByModel returns the paths that an export's manifest gives as predictions.
// An image that someone has since moved to another folder is not among them: that is a person's answer.
func sortedByModel(root fs.FS) (map[string]bool, error) {
	t, err := readManifest(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, invalid("%s: %v", manifestName, err)
	}
	paths := map[string]bool{}
	// A table of that name without a header is somebody else's.
	if h, rows, err := findHeader(t); err == nil {
		source := h.claim(columnSource)
		for _, row := range rows {
			if strings.EqualFold(row.cell(source), sourceModel) {
				paths[foldPath(cleanPath(row.cell(h.path)))] = true
			}
		}
	}
	return paths, nil
}

func readManifest(root fs.FS) (*table, error) {
	if info, err := fs.Stat(root, manifestName); err == nil && info.Size() > MaxFileBytes {
		return nil, errFileTooLarge
	}
	data, err := fs.ReadFile(root, manifestName)
	if err != nil {
		return nil, err
	}
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	return parseDelimited(text)
}

func readFolders(b *builder, paths []string, byModel map[string]bool) error {
	b.Format, b.Unit = formatFolders, "image"
	d, err := b.only(question.Classes, defaultClassesName)
	if err != nil {
		return err
	}
	b.exactCase = true
	b.HasSplit = !slices.ContainsFunc(paths, func(p string) bool {
		top, _, _ := strings.Cut(p, "/")
		return !slices.Contains(splitFolders, strings.ToLower(top)) || strings.Count(p, "/") < 2
	})
	loose := 0
	for i, p := range paths {
		row := Row{Line: i + 1, Path: p}
		folder, rest, inFolder := strings.Cut(p, "/")
		if b.HasSplit {
			row.Test = strings.EqualFold(folder, splitTest)
			folder, rest, _ = strings.Cut(rest, "/")
		}
		row.aliases = []string{rest}
		switch {
		case !inFolder:
			loose++
		case byModel[foldPath(p)]:
			b.modelAnswers++
		case strings.EqualFold(folder, question.UnnameableName):
			row.Unnameable = true
		default:
			answer, err := d.class(className(folder))
			if err != nil {
				return invalid("folder %q: %v", folder, err)
			}
			row.Answers = question.Answers{answer}
		}
		if err := b.add(row); err != nil {
			return err
		}
	}
	if loose == len(paths) {
		return invalid("there are no images in sub-folders, whose names would be the classes")
	} else if loose > 0 {
		b.notef("Left out for lying in no class folder: %s.", phrase.Count(loose, "image"))
	}
	return nil
}

// className undoes folderName.
func className(folder string) string {
	if !strings.Contains(folder, "%") {
		return folder
	}
	return escapedByte.ReplaceAllStringFunc(folder, func(escape string) string {
		value, _ := strconv.ParseUint(escape[1:], 16, 8) // the pattern admits only hexadecimal digits
		return string([]byte{byte(value)})
	})
}

package imagefile

import (
	"path"
	"slices"
	"strings"
)

// Kind is what a file's name says that it holds.
type Kind int

// The kinds of file.
const (
	// Other is a sidecar, a document, or anything else that nobody expects to label.
	Other Kind = iota
	Image
	Video
	// Unsupported is an image in a format that we cannot decode.
	Unsupported
)

var kinds = func() map[string]Kind {
	byExtension := map[string]Kind{}
	for kind, extensions := range map[Kind]string{
		Image:       "jpg jpeg jpe jfif png tif tiff webp bmp gif heic heif hif",
		Video:       "mp4 m4v mov avi mkv webm mts m2ts mpg mpeg wmv asf 3gp flv h264",
		Unsupported: "avif jxl jp2 psd ppm pgm dcm czi nd2 lif svs exr dng cr2 cr3 nef arw orf rw2 raf pef",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			byExtension["."+extension] = kind
		}
	}
	return byExtension
}()

// KindOf judges a file by its extension, in any letter case.
func KindOf(name string) Kind { return kinds[strings.ToLower(path.Ext(name))] }

var systemFolders = []string{
	"@eaDir", "@Recycle", "#recycle", "#snapshot", "__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found",
}

// hidden says that a file or folder belongs to an operating system, a file server or a project.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".labeler") || slices.Contains(systemFolders, name)
}

// Clutter says that a file is of no interest: hidden, in a hidden folder, or of no Kind that we know.
func Clutter(file string) bool {
	return KindOf(file) == Other || slices.ContainsFunc(strings.Split(file, "/"), hidden)
}

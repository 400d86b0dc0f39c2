package exchange

import (
	"archive/zip"
	"slices"
	"strings"
	"testing"

	"labeler/internal/expect"
)

func TestTheCountIsOfTheImagesThatAreWritten(t *testing.T) {
	p := newProject(t, "a.jpg", "b.jpg", "c.jpg", "d.jpg", "e.jpg")
	p.load("file_name,species,size,unnameable\na.jpg,fox,1.5,false\nb.jpg,,2.5,false\nc.jpg,,,true\nd.jpg,deer,,false\n")
	for _, options := range []ExportOptions{{}, {Question: "species"}, {Question: "size"}, {Predictions: true}} {
		files, exact := expect.Must(p.prepare("csv", options))(p).Files()
		if rows := strings.Count(p.export("csv", options), "\n") - 1; files != rows || !exact {
			t.Errorf("%+v: counted %d, and wrote %d rows", options, files, rows)
		}
	}
	for _, options := range []ExportOptions{{}, {Predictions: true}} {
		files, exact := expect.Must(p.prepare("folders", options))(p).Files()
		written := p.export("folders", options)
		archive := expect.Must(zip.NewReader(strings.NewReader(written), int64(len(written))))(p)
		images := len(slices.DeleteFunc(archive.File, func(file *zip.File) bool { return !strings.HasSuffix(file.Name, ".jpg") }))
		if files != images || exact == options.Predictions {
			t.Errorf("%+v: counted %d, exactly %v, and wrote %d images", options, files, exact, images)
		}
	}
}

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/imagefile/imagetest"
)

func TestAModelOfBoxesAnswersOnlyForBoxes(t *testing.T) {
	const name = "site0/0000.png"
	p := newProject(t, 12)
	writeDetections(p)
	model := "--model=" + encodertest.Tiny(t, 1)
	p.Write("labels.csv", []byte(boxTable(p)))
	p.Run("embed", "photos", "--boxes=detections.json", model)
	p.Run("import", "labels.csv", "--classes=species")

	photo, err := os.ReadFile(p.Path("photos/" + name))
	check(t, err)
	whole, err := png.Decode(bytes.NewReader(photo))
	check(t, err)
	cutOut := imagetest.PNG(whole.(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(image.Rect(10, 20, 50, 45)))
	p.Write("subject.png", cutOut)
	if _, err := p.Try("predict", "photos"); err == nil || !strings.Contains(err.Error(), "taught on boxes") {
		t.Errorf("whole photos give %v", err)
	}
	row := exportedRows(t, p.Run("predict", "subject.png", "--cut-out"))[0]

	s := p.Start("serve", "photos", model)
	admin := s.Client("A", "--admin")
	for _, query := range []string{"", "?box=10,20,0,5", "?box=500,20,5,5", "?box=10,20"} {
		if reply := admin.Do("POST", "/predict"+query, string(photo)); reply.Status != http.StatusUnprocessableEntity || !bytes.Contains(reply.Body, []byte("box")) {
			t.Errorf("%q gives %d %s", query, reply.Status, reply.Body)
		}
	}
	var byBox, byCutOut object
	admin.Post("/predict?box=10,20,40,25", string(photo), &byBox)
	admin.Post("/predict?cut_out=true", string(cutOut), &byCutOut)
	if !reflect.DeepEqual(byBox, byCutOut) || fmt.Sprint(byBox["answers"]) != "map[species:"+row["species"]+"]" {
		t.Errorf("the box gives %v, its cut-out %v, and the command %v", byBox, byCutOut, row)
	}

	b := s.Browser(s.Link)
	b.Open("/dashboard")
	b.WaitText("Try a photo")
	b.Upload("#try-file", s.Path("photos/"+name))
	b.Wait(`document.querySelector(".try-box img")?.naturalWidth > 0`)
	b.Inspect("dashboard-try-box")
	at := evaluate[[2]float64](b, `(() => {
		const photo = document.querySelector(".try-box img");
		photo.scrollIntoView({block: "center", behavior: "instant"});
		return [photo.getBoundingClientRect().x, photo.getBoundingClientRect().y];
	})()`)
	corner := spot{at[0], at[1]}
	b.Drag(corner.plus(10, 20), corner.plus(50, 45))
	b.Wait(`Math.abs(document.querySelector(".tried img")?.naturalWidth - 40) <= 1`)
}

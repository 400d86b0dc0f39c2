package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

// The questions that a project's images have true answers to.
const (
	speciesFlag = "--classes=species=deer,fox,hare"
	ageFlag     = "--slider=age=0:60"
	poseFlag    = "--landmarks=pose=nose,tail"
)

const imageWidth, imageHeight = 160, 120

var speciesNames = []string{"deer", "fox", "hare"}

// truth is what an image shows: a box whose colour is the species and whose size is the age,
// with the nose and tail at its corners.
type truth struct {
	Species    string
	Age        float64
	Nose, Tail [2]float64
}

// project is a working directory with photos/, and features for them that tell species and age.
type project struct {
	t     testing.TB
	Dir   string
	Truth map[string]truth // by file name
	// prefix is a command under which labeler runs.
	prefix []string
}

func newProject(t testing.TB, images int) *project {
	t.Helper()
	p := &project{t: t, Dir: t.TempDir(), Truth: map[string]truth{}}
	random := rand.New(rand.NewPCG(1, 2))
	features := mat.NewDense(images, 16, nil)
	var names []string
	for i := range images {
		name, species, age := fmt.Sprintf("site%d/%04d.png", i%2, i), i%len(speciesNames), random.IntN(61)
		box := image.Rect(0, 0, 20+age, 20+age/2).Add(image.Pt(5+random.IntN(70), 5+random.IntN(60)))
		p.Write("photos/"+name, drawBox(t, i, species, box))
		p.Truth[name] = truth{speciesNames[species], float64(age),
			[2]float64{float64(box.Min.X), float64(box.Min.Y)}, [2]float64{float64(box.Max.X), float64(box.Max.Y)}}
		names = append(names, name)

		row := features.RawRowView(i)
		row[species], row[3], row[4], row[5] = 1, float64(age)/60, float64(box.Min.X)/imageWidth, float64(box.Min.Y)/imageHeight
		for j := range row {
			row[j] += 0.05 * random.NormFloat64()
		}
	}
	var array bytes.Buffer
	check(t, npy.Write(&array, features))
	p.Write("features.npy", array.Bytes())
	p.Write("features.txt", []byte(strings.Join(names, "\n")+"\n"))
	return p
}

func drawBox(t testing.TB, serial, species int, box image.Rectangle) []byte {
	colours := []color.NRGBA{{150, 110, 70, 255}, {220, 110, 40, 255}, {120, 130, 150, 255}}
	picture := image.NewNRGBA(image.Rect(0, 0, imageWidth, imageHeight))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.NRGBA{205, 220, 190, 255}), image.Point{}, draw.Src)
	draw.Draw(picture, box, image.NewUniform(colours[species]), image.Point{}, draw.Src)
	picture.Set(0, 0, color.NRGBA{uint8(serial), uint8(serial >> 8), uint8(serial >> 16), 255}) // No two are the same.
	var file bytes.Buffer
	check(t, png.Encode(&file, picture))
	return file.Bytes()
}

// Path returns where a file of the working directory is, such as "photos.labeler/labeler.sqlite".
func (p *project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

func (p *project) Write(name string, content []byte) {
	p.t.Helper()
	check(p.t, os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	check(p.t, os.WriteFile(p.Path(name), content, 0o644))
}

// Answers returns an image's true answers to the named questions, in the API's form.
func (p *project) Answers(fileName string, questions ...string) map[string]any {
	is := p.Truth[fileName]
	answers := map[string]any{"species": is.Species, "age": is.Age, "pose": map[string]any{"nose": is.Nose, "tail": is.Tail}}
	for name := range answers {
		if !slices.Contains(questions, name) {
			delete(answers, name)
		}
	}
	return answers
}

func (p *project) command(args ...string) *exec.Cmd {
	p.t.Helper()
	path, err := program()
	check(p.t, err)
	args = slices.Concat(p.prefix, []string{path}, args)
	command := exec.Command(args[0], args[1:]...)
	command.Dir = p.Dir
	return command
}

// Try runs a command in the working directory and returns its standard output. The error holds the rest.
func (p *project) Try(args ...string) (string, error) {
	var remarks bytes.Buffer
	command := p.command(args...)
	command.Stderr = &remarks
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("labeler %s: %w: %s", args[0], err, &remarks)
	}
	return string(output), err
}

// Run is Try for a command that must succeed.
func (p *project) Run(args ...string) string {
	p.t.Helper()
	output, err := p.Try(args...)
	check(p.t, err)
	return output
}

package labelfile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"labeler/internal/imagefile"
	"labeler/internal/question"
)

const (
	camtrapSchemas = "https://raw.githubusercontent.com/tdwg/camtrap-dp/1.0.2/"
	camtrapTime    = "2006-01-02T15:04:05Z07:00"
)

// Every column of the published schemas must be there, in their order.
var (
	deploymentColumns = strings.Fields(`deploymentID locationID locationName latitude longitude coordinateUncertainty deploymentStart
		deploymentEnd setupBy cameraID cameraModel cameraDelay cameraHeight cameraDepth cameraTilt cameraHeading detectionDistance
		timestampIssues baitUse featureType habitat deploymentGroups deploymentTags deploymentComments`)
	mediaColumns = strings.Fields(`mediaID deploymentID captureMethod timestamp filePath filePublic fileName fileMediatype exifData
		favorite mediaComments`)
	observationColumns = strings.Fields(`observationID deploymentID mediaID eventID eventStart eventEnd observationLevel observationType
		cameraSetupType scientificName count lifeStage sex behavior individualID individualPositionRadius individualPositionAngle
		individualSpeed bboxX bboxY bboxWidth bboxHeight classificationMethod classifiedBy classificationTimestamp
		classificationProbability observationTags observationComments`)
)

var (
	latitudeNames  = []string{"latitude", "lat"}
	longitudeNames = []string{"longitude", "lon", "long", "lng"}
)

func checkCamtrap(c *Content, _ int) error {
	switch {
	case c.speciesQuestion() == nil:
		return question.Invalidf("format", "a Camtrap DP needs a question with classes or tags for the species")
	case c.extraColumn(latitudeNames...) < 0 || c.extraColumn(longitudeNames...) < 0:
		return question.Invalidf("format", "a Camtrap DP needs the fields latitude and longitude; import a table of your sites or cameras with --as-fields first")
	}
	return nil
}

func (c *Content) speciesQuestion() (first *question.Question) {
	for i, q := range slices.Backward(c.Questions) {
		if q.Traits().HasClasses && (first == nil || !isNamed(first.Name, speciesNames...)) {
			first = &c.Questions[i]
		}
	}
	return first
}

// namedRows collects a table whose cells are given by their column's name.
type namedRows struct {
	bytes.Buffer
	columns []string
	writer  *csv.Writer
	count   int
}

func newNamedRows(columns []string) *namedRows {
	t := &namedRows{columns: columns}
	t.writer = csv.NewWriter(t)
	_ = t.writer.Write(columns) // a buffer takes all
	return t
}

func (t *namedRows) add(cells map[string]string) {
	row := make([]string, len(t.columns))
	for i, name := range t.columns {
		row[i] = cells[name]
	}
	t.count++
	_ = t.writer.Write(row)
}

func (t *namedRows) content() []byte {
	t.writer.Flush()
	return t.Bytes()
}

type camtrapWriter struct {
	*Content
	deployments         map[string]*deployment
	media, observations *namedRows
	lastPath            string
	taxa, people        map[string]bool
	field               func(e *Entry, names ...string) string
}

// writeCamtrap writes a package with observations of single media. It stores nothing until all is known to be sound.
func writeCamtrap(c *Content, store storeFile) error {
	if err := checkCamtrap(c, 0); err != nil {
		return err
	}
	w := &camtrapWriter{
		Content: c, deployments: map[string]*deployment{}, taxa: map[string]bool{}, people: map[string]bool{},
		media: newNamedRows(mediaColumns), observations: newNamedRows(observationColumns), field: c.extraReader(),
	}
	if err := c.Entries(w.add); err != nil {
		return err
	}
	if len(w.deployments) == 0 {
		return invalid("a Camtrap DP needs at least one labelled image")
	}
	deployments := newNamedRows(deploymentColumns)
	for _, id := range slices.Sorted(maps.Keys(w.deployments)) {
		d := w.deployments[id]
		deployments.add(map[string]string{
			"deploymentID": id, "locationName": guardFormula(d.place), "latitude": formatNumber(d.latitude), "longitude": formatNumber(d.longitude),
			"deploymentStart": d.start.Format(camtrapTime), "deploymentEnd": d.end.Format(camtrapTime), "timestampIssues": pick(d.zoneUnknown, "true", ""),
		})
	}
	descriptor, err := json.Marshal(w.descriptor(), jsontext.WithIndent("  "), json.Deterministic(true))
	for _, file := range []member[[]byte]{
		{camtrapDescriptor, descriptor}, {camtrapDeployments, deployments.content()}, {camtrapMedia, w.media.content()}, {camtrapObservations, w.observations.content()},
	} {
		if err == nil {
			err = store(file.name, file.value)
		}
	}
	return err
}

func (w *camtrapWriter) add(e *Entry) error {
	at, zoned, err := w.timeOf(e)
	if err != nil {
		return err
	}
	d, err := w.deploymentOf(e, at)
	if err != nil {
		return err
	}
	d.zoneUnknown = d.zoneUnknown || !zoned
	if e.Path != w.lastPath {
		w.lastPath = e.Path
		w.media.add(map[string]string{
			"mediaID": fmt.Sprint("m", w.media.count+1), "deploymentID": d.id, "timestamp": at.Format(camtrapTime),
			"filePath": guardFormula(e.Path), "filePublic": "false", "fileName": guardFormula(path.Base(e.Path)), "fileMediatype": mediaType(e.Path),
		})
	}
	moment := at.Add(e.Image.Time).Format(camtrapTime)
	for _, cells := range w.observe(e) {
		maps.Copy(cells, map[string]string{
			"observationID": fmt.Sprint("o", w.observations.count+1), "deploymentID": d.id, "mediaID": fmt.Sprint("m", w.media.count),
			"eventID": w.field(e, "event"), "eventStart": moment, "eventEnd": moment, "observationLevel": "media",
		})
		w.observations.add(cells)
	}
	return nil
}

func mediaType(file string) string {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
	subtype := cmp.Or(map[string]string{"jpg": "jpeg", "tif": "tiff", "mov": "quicktime", "avi": "x-msvideo"}[extension], extension)
	return pick(imagefile.KindOf(file) == imagefile.Video, "video/", "image/") + subtype
}

// descriptor fills in what the labels tell. The format's note asks the user for the rest.
func (w *camtrapWriter) descriptor() object[any] {
	type entry = map[string]any
	var resources, contributors, taxa []entry
	for _, name := range []string{"deployments", "media", "observations"} {
		resources = append(resources, entry{
			"name": name, "path": name + ".csv", "profile": "tabular-data-resource", "format": "csv", "mediatype": "text/csv",
			"encoding": "utf-8", "schema": camtrapSchemas + name + "-table-schema.json",
		})
	}
	delete(w.people, "")
	for _, name := range pick(len(w.people) > 0, slices.Sorted(maps.Keys(w.people)), []string{"labeler"}) {
		contributors = append(contributors, entry{"title": name, "role": "contributor"})
	}
	for _, name := range slices.Sorted(maps.Keys(w.taxa)) {
		taxa = append(taxa, entry{"scientificName": name})
	}
	var places [][2]float64
	var days []string
	for _, id := range slices.Sorted(maps.Keys(w.deployments)) {
		d := w.deployments[id]
		places = append(places, [2]float64{d.longitude, d.latitude})
		days = append(days, d.start.Format(time.DateOnly), d.end.Format(time.DateOnly))
	}
	return object[any]{
		{"profile", camtrapSchemas + "camtrap-dp-profile.json"},
		{"created", time.Now().UTC().Format(camtrapTime)},
		{"contributors", contributors},
		{"sources", []entry{{"title": "labeler"}}},
		{"project", entry{
			"title": path.Base(cleanPath(w.Location)), "samplingDesign": "opportunistic", "captureMethod": []string{"activityDetection"},
			"individualAnimals": false, "observationLevel": []string{"media"},
		}},
		{"spatial", entry{"type": "MultiPoint", "coordinates": places}},
		{"temporal", entry{"start": slices.Min(days), "end": slices.Max(days)}},
		{"taxonomic", taxa},
		{"resources", resources},
	}
}

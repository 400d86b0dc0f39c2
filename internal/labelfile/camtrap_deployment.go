package labelfile

import (
	"cmp"
	"math"
	"path"
	"strings"
	"time"
)

type deployment struct {
	id, place           string
	latitude, longitude float64
	start, end          time.Time
	zoneUnknown         bool
}

// timeOf returns when a file was taken. A camera's clock has no zone, unless a field gives it.
func (w *camtrapWriter) timeOf(e *Entry) (at time.Time, zoned bool, err error) {
	given := w.field(e, "timestamp", "datetime")
	if at, err := time.Parse(time.RFC3339, given); err == nil {
		return at, true, nil
	}
	if at = e.whole().CapturedAt; at.IsZero() {
		if at, err = parseTime(given); err != nil || at.IsZero() {
			return at, false, invalid("a Camtrap DP needs each image's time, and %s has none; import a table with the column timestamp, with --as-fields", e.Path)
		}
	}
	offset := w.field(e, "utc_offset", "utcoffset")
	if offset == "" {
		return at, false, nil
	}
	seconds := int(parseFinite(offset) * 3600)
	if zone, err := time.Parse("-07:00", offset); err == nil {
		_, seconds = zone.Zone()
	} else if !(math.Abs(parseFinite(offset)) <= 14) {
		return at, false, invalid("the utc_offset of %s is %.40q; write it as +02:00, or in hours", e.Path, offset)
	}
	return at.Add(-time.Duration(seconds) * time.Second).In(time.FixedZone("", seconds)), true, nil
}

func (w *camtrapWriter) deploymentOf(e *Entry, at time.Time) (*deployment, error) {
	degrees := func(names []string) float64 { return parseFinite(strings.Replace(w.field(e, names...), ",", ".", 1)) }
	found := deployment{
		id: w.field(e, "deploymentID", "deployment_id", "deployment"), place: w.field(e, "locationName", "location", "site", "station"),
		latitude: degrees(latitudeNames), longitude: degrees(longitudeNames), start: at, end: at,
	}
	if !(math.Abs(found.latitude) <= 90 && math.Abs(found.longitude) <= 180) {
		return nil, invalid("a Camtrap DP needs each image's latitude and longitude in decimal degrees, and %s lacks them", e.Path)
	}
	if found.id == "" {
		found.id = cmp.Or(path.Join(found.place, w.field(e, "camera")), strings.TrimPrefix(path.Dir(e.Path), "."), "deployment")
	}
	found.id = guardFormula(found.id)
	d := w.deployments[found.id]
	if d == nil {
		d = &found
		w.deployments[d.id] = d
	}
	if d.latitude != found.latitude || d.longitude != found.longitude {
		return nil, invalid("the images of %q lie in two places; give each deployment a name in a field deploymentID", d.id)
	}
	for _, text := range []string{at.Format(time.RFC3339), w.field(e, "deploymentStart"), w.field(e, "deploymentEnd")} {
		if moment, err := time.Parse(time.RFC3339, text); err == nil {
			d.start = pick(moment.Before(d.start), moment, d.start)
			d.end = pick(moment.After(d.end), moment, d.end)
		}
	}
	return d, nil
}

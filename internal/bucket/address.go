package bucket

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

var errAddress = errors.New("a bucket is written s3://BUCKET/FOLDER, or s3://BUCKET/FOLDER?endpoint=URL&region=NAME")

// address is s3://BUCKET/FOLDER?OPTIONS, taken apart.
type address struct {
	bucket string
	// prefix is empty, or the folder with a final slash.
	prefix                    string
	endpoint, region, profile string
	anonymous                 bool
	// pathStyle is nil unless the address says whether the bucket's name goes in the path or the host.
	pathStyle *bool
}

// Check says, without connecting, why an address is not that of a bucket.
func Check(text string) error {
	_, err := parseAddress(text)
	return err
}

func parseAddress(text string) (address, error) {
	location, options, _ := strings.Cut(text, "?")
	location, isS3 := strings.CutPrefix(location, "s3://")
	name, folder, _ := strings.Cut(location, "/")
	query, err := url.ParseQuery(options)
	if !isS3 || name == "" || err != nil {
		return address{}, errAddress
	}
	a := address{bucket: name}
	if folder = strings.Trim(folder, "/"); folder != "" {
		a.prefix = folder + "/"
	}
	for option := range query {
		if err := a.set(option, query.Get(option)); err != nil {
			return address{}, fmt.Errorf("the bucket's option %q: %w", option, err)
		}
	}
	return a, nil
}

func (a *address) set(option, value string) (err error) {
	switch option {
	case "endpoint":
		a.endpoint = value
	case "region":
		a.region = value
	case "profile":
		a.profile = value
	case "anonymous":
		a.anonymous, err = strconv.ParseBool(value)
	case "use_path_style":
		a.pathStyle = new(bool)
		*a.pathStyle, err = strconv.ParseBool(value)
	default:
		err = errors.New("the options are endpoint, region, profile, anonymous and use_path_style")
	}
	return err
}

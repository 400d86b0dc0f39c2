package exchange

const (
	formatCSV    = "csv"
	dlcBodyParts = "bodyparts"
)

# Desktops may be lent every night, and all day at weekends and on holidays.
apiVersion: nightgrid.io/v1alpha1
kind: TimeWindow
metadata:
  name: nights
spec:
  timeZone: America/Detroit
  open:
    - {from: "19:00", to: "06:00"}
    - {days: [Sat, Sun], from: "06:00", to: "19:00"}
  holidays:
    - date: "2027-07-05"
  blackouts:
    - {from: "2027-01-09T00:00", to: "2027-01-10T12:00"}

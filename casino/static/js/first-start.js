// Proposes the browser's own time zone.
const zones = document.querySelector("select[name=time_zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (!zones.value && [...zones.options].some((option) => option.value === here)) zones.value = here;

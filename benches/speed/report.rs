//! The closing table.

pub(crate) struct Row {
    pub job: String,
    pub name: &'static str,
    /// In MB/s.
    pub speed: f64,
    /// On how many inputs it found what we found, and of how many.
    pub checked: Option<(usize, usize)>,
}

pub(crate) fn table(rows: &[Row]) -> String {
    let mut table = format!(
        "{:<21} {:<28} {:>6} {:>12}  same result\n",
        "job", "contender", "MB/s", "tagsift is"
    );
    for job in rows.chunk_by(|a, b| a.job == b.job) {
        let first = &job[0];
        for row in job {
            let is_other = row.name != first.name;
            // Where ours is not first, the others are forms of ours.
            let ratio = if first.name == "tagsift" {
                first.speed / row.speed
            } else {
                row.speed / first.speed
            };
            let ratio = if is_other { format!("{ratio:.2} ×") } else { String::new() };
            let checked = row.checked.filter(|_| is_other);
            let checked = checked.map(|(same, all)| format!("{same} of {all}")).unwrap_or_default();
            table += &format!(
                "{:<21} {:<28} {:>6.0} {ratio:>12}  {checked}\n",
                row.job, row.name, row.speed
            );
        }
    }
    table
}

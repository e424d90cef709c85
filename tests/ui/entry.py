"""AppTest cannot run an st.App, so it runs this."""

import app

app.main()

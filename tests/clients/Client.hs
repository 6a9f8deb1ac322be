import Control.Exception (IOException, try)
import Market

main :: IO ()
main = do
    market <- create
    end <- newHandle (LinkVal 0 Null)
    first <- newHandle (LinkVal 1 end)
    writeHandle end (LinkVal 2 first)
    link market first
    outcome <- try (writeHandle end (LinkVal 3 first)) :: IO (Either IOException ())
    count <- follows market 2
    releaseHandle end
    writeHandle end (LinkVal 3 first)
    print (either (const "refused") (const "written") outcome, count)

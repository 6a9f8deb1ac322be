import Broker
import Control.Monad (forM, forM_)
import Data.Array (Array, listArray, (!))
import Data.Int (Int32)
import Data.Text (Text, pack)
import Data.Text.Unsafe (lengthWord16)
import System.Environment (getArgs)
import Workload

data Step
    = Subscribe !Int32 !Int32 | Unsubscribe !Int32 !Int32 | Publish !Int32 | Presence !Int32 !Bool | Topics !Int32

plan :: Int32 -> IO [Step]
plan elements = do
    subscriptions <- newPool
    let (anyTopic, anyClient) = (skewed (elements `quot` 8), roll (elements `quot` 4))
    fmap concat . forM [0 .. 2 * elements - 1] $ \i -> do
        subscription <- (,) <$> anyTopic <*> anyClient
        put subscriptions subscription
        let visit client die = if odd i then Presence client (die == 0) else Topics client
            leave = uncurry Unsubscribe <$> draw subscriptions
            churn = [leave, Publish <$> anyTopic, Publish <$> anyTopic, visit <$> anyClient <*> roll 3]
        (uncurry Subscribe subscription :) <$> sequence (if i >= elements then churn else [])

replay :: Array Int32 Text -> Int32 -> [Step] -> IO ()
replay names elements steps = do
    let final = elements `quot` 4 - 1
    clients <- listArray (0, final) <$> forM [0 .. final] (\own -> newHandle (ClientVal own (own `rem` 3 == 0)))
    broker <- create
    forM_ steps $ \step -> case step of
        Subscribe topic client -> subscribe broker (names ! topic) (clients ! client)
        Unsubscribe topic client -> unsubscribe broker (names ! topic) (clients ! client)
        Publish topic -> recipients broker (names ! topic) $ \client -> do
            ClientVal own _ <- readHandle client
            member own
        Presence client online -> setOnline broker (clients ! client) online
        Topics client -> topics broker (clients ! client) (member . fromIntegral . lengthWord16)
    weigh (broker, clients)

main :: IO ()
main = do
    elements : _ <- map read <$> getArgs
    let name i = pack ((if odd i then "room/" else "sensors/building/") ++ show (i :: Int32))
    race plan (replay (listArray (0, elements `quot` 8 - 1) (map name [0 ..])))
